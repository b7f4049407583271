package org.blocktune.worker.metricfile.format;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scalars of one TensorBoard event, by tag. A float32 is widened, as Python does. The fields are read by their
 * numbers in TensorFlow's {@code event.proto}, {@code summary.proto} and {@code tensor.proto}.
 */
record EventScalars(long step, Map<String, Double> values) {
    private static final int EVENT_STEP = 2;
    private static final int EVENT_SUMMARY = 5;
    private static final int SUMMARY_VALUE = 1;
    private static final int VALUE_TAG = 1;
    private static final int VALUE_SIMPLE = 2;
    private static final int VALUE_TENSOR = 8;
    private static final int TENSOR_TYPE = 1;
    private static final int TENSOR_CONTENT = 4;
    private static final int TENSOR_FLOATS = 5;
    private static final int TENSOR_DOUBLES = 6;
    private static final int TENSOR_INTS = 7;
    private static final int TENSOR_LONGS = 10;
    private static final int FLOAT = 1;
    private static final int DOUBLE = 2;
    private static final int INT32 = 3;
    private static final int INT64 = 9;

    static EventScalars of(byte[] bytes, int from, int length) throws IOException {
        UnknownFieldSet event = UnknownFieldSet.parseFrom(CodedInputStream.newInstance(bytes, from, length));
        Map<String, Double> values = new LinkedHashMap<>();
        for (ByteString entry :
                message(event, EVENT_SUMMARY).getField(SUMMARY_VALUE).getLengthDelimitedList()) {
            UnknownFieldSet value = UnknownFieldSet.parseFrom(entry);
            List<Integer> simple = value.getField(VALUE_SIMPLE).getFixed32List();
            Double number = simple.isEmpty()
                    ? scalar(message(value, VALUE_TENSOR))
                    : Double.valueOf(Float.intBitsToFloat(simple.get(0)));
            if (number != null) {
                values.put(bytes(value, VALUE_TAG).toStringUtf8(), number);
            }
        }
        return new EventScalars(whole(event, EVENT_STEP), values);
    }

    /** Null unless the tensor holds one number: as raw bytes, or in the packed list for its type. */
    private static @Nullable Double scalar(UnknownFieldSet tensor) throws IOException {
        int type = (int) whole(tensor, TENSOR_TYPE);
        int list = switch (type) {
            case FLOAT -> TENSOR_FLOATS;
            case DOUBLE -> TENSOR_DOUBLES;
            case INT32 -> TENSOR_INTS;
            case INT64 -> TENSOR_LONGS;
            default -> 0;
        };
        boolean raw = tensor.hasField(TENSOR_CONTENT);
        CodedInputStream in = bytes(tensor, raw ? TENSOR_CONTENT : list).newCodedInput();
        if (list == 0 || in.isAtEnd()) {
            return null;
        }
        double number = switch (type) {
            case FLOAT -> (double) in.readFloat();
            case DOUBLE -> in.readDouble();
            case INT32 -> (double) (raw ? in.readFixed32() : in.readInt32());
            default -> (double) (raw ? in.readFixed64() : in.readInt64());
        };
        return in.isAtEnd() ? Double.valueOf(number) : null;
    }

    private static UnknownFieldSet message(UnknownFieldSet message, int field) throws IOException {
        return UnknownFieldSet.parseFrom(bytes(message, field));
    }

    private static ByteString bytes(UnknownFieldSet message, int field) {
        return ByteString.copyFrom(message.getField(field).getLengthDelimitedList());
    }

    private static long whole(UnknownFieldSet message, int field) {
        List<Long> values = message.getField(field).getVarintList();
        return values.isEmpty() ? 0 : values.get(0);
    }
}
