package org.blocktune.model.attempt;

import org.jspecify.annotations.Nullable;

/**
 * What a trial's reports have shown of its curve. A stored format.
 *
 * @param series see {@link StepReport}
 * @param severalPerStep whether any step had more than one value
 */
public record CurveShape(int series, boolean severalPerStep) {
    /** The shape once this report is added to a curve of the shape {@code before}. */
    public static CurveShape after(@Nullable CurveShape before, StepReport report) {
        boolean wasSeveral = before != null && before.series == report.series() && before.severalPerStep;
        return new CurveShape(report.series(), wasSeveral || report.kind() == StepReport.Kind.LAST);
    }
}
