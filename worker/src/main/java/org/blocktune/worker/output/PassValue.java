package org.blocktune.worker.output;

/**
 * What one pass comes to.
 *
 * @param point the one that gives the value, or the last of those that do
 * @param averaged of how many values it is the mean; 0 where it is the point's own
 */
record PassValue(CurvePoint point, double value, int averaged) {
    static PassValue of(CurvePoint point) {
        return new PassValue(point, point.number(), 0);
    }
}
