package org.blocktune.worker.metricfile.format;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A text file's encoding, by its byte-order mark. The parsers must know at which byte each record ends, which a {@code
 * Reader} hides.
 */
enum Encoding {
    UTF_16LE(StandardCharsets.UTF_16LE, 2),
    UTF_16BE(StandardCharsets.UTF_16BE, 2),
    UTF_8(StandardCharsets.UTF_8, 1);

    private final Charset charset;
    /** The bytes in a code unit. */
    final int width;

    Encoding(Charset charset, int width) {
        this.charset = charset;
        this.width = width;
    }

    static Encoding of(byte[] head) {
        return Arrays.stream(values())
                .filter(encoding -> encoding.markLength(head) > 0)
                .findFirst()
                .orElse(UTF_8);
    }

    int markLength(byte[] bytes) {
        return skipMark(bytes, 0);
    }

    /** The index after a byte-order mark at {@code from}, or {@code from}. */
    int skipMark(byte[] bytes, int from) {
        byte[] mark = "\uFEFF".getBytes(charset);
        int end = from + mark.length;
        return end <= bytes.length && Arrays.equals(bytes, from, end, mark, 0, mark.length) ? end : from;
    }

    String decode(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, charset);
    }

    /** One character for each whole code unit, so that an index in the text gives one in the bytes. */
    String units(byte[] bytes, int from) {
        int length = (bytes.length - from) / width * width;
        return new String(bytes, from, length, width == 1 ? StandardCharsets.ISO_8859_1 : charset);
    }

    /** The text that a part of {@link #units} stands for. */
    String text(String units) {
        return width == 1 ? new String(units.getBytes(StandardCharsets.ISO_8859_1), charset) : units;
    }
}
