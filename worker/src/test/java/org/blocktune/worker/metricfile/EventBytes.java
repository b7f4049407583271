package org.blocktune.worker.metricfile;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;

/** Writes TensorBoard events for the tests that cut them at random. The real files are in {@code FrameworkFilesTest}. */
final class EventBytes {
    /** Every real event has its time, so a writer never repeats the bytes of another. */
    private static final AtomicLong CLOCK = new AtomicLong();

    private EventBytes() {}

    static byte[] scalar(String tag, long step, double value) {
        UnknownFieldSet entry = UnknownFieldSet.newBuilder()
                .addField(1, bytes(ByteString.copyFromUtf8(tag)))
                .addField(
                        2,
                        Field.newBuilder()
                                .addFixed32(Float.floatToIntBits((float) value))
                                .build())
                .build();
        UnknownFieldSet summary = UnknownFieldSet.newBuilder()
                .addField(1, bytes(entry.toByteString()))
                .build();
        long time = Double.doubleToLongBits((double) CLOCK.incrementAndGet());
        return record(UnknownFieldSet.newBuilder()
                .addField(1, Field.newBuilder().addFixed64(time).build())
                .addField(2, Field.newBuilder().addVarint(step).build())
                .addField(5, bytes(summary.toByteString()))
                .build()
                .toByteArray());
    }

    static byte[] record(byte[] event) {
        ByteBuffer record = ByteBuffer.allocate(event.length + 16).order(ByteOrder.LITTLE_ENDIAN);
        record.putLong(event.length);
        record.putInt(checksum(record.array(), 8)).put(event).putInt(checksum(event, event.length));
        return record.array();
    }

    private static Field bytes(ByteString content) {
        return Field.newBuilder().addLengthDelimited(content).build();
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        int value = (int) crc.getValue();
        return ((value >>> 15) | (value << 17)) + 0xa282ead8;
    }
}
