package io.blindsum.bench;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * A measured value. Its 95% confidence interval reaches {@code margin} to either side, which is not
 * a number after a single sample.
 */
public record Estimate(double value, double margin, int samples) {
  private static final double CONFIDENCE = 0.95;

  /** The mean, with Student's interval. */
  public static Estimate mean(double... samples) {
    return new Estimate(StatUtils.mean(samples), marginOf(samples), samples.length);
  }

  /**
   * One mean over another, from samples that were taken in pairs. The interval comes from the delta
   * method, so drift that slows both sides alike does not widen it.
   */
  public static Estimate ratio(double[] numerators, double[] denominators) {
    if (numerators.length != denominators.length) {
      throw new IllegalArgumentException("The samples of a ratio come in pairs");
    }
    double denominator = StatUtils.mean(denominators);
    double ratio = StatUtils.mean(numerators) / denominator;
    double[] residuals = new double[numerators.length];
    for (int i = 0; i < residuals.length; i++) {
      residuals[i] = numerators[i] - ratio * denominators[i];
    }
    return new Estimate(ratio, marginOf(residuals) / denominator, residuals.length);
  }

  public boolean hasInterval() {
    return !Double.isNaN(margin);
  }

  /** The same measure in another unit. */
  public Estimate times(double factor) {
    return new Estimate(value * factor, margin * Math.abs(factor), samples);
  }

  /** One over the value, as a rate is to a time. */
  public Estimate inverse() {
    return new Estimate(1 / value, margin / (value * value), samples);
  }

  private static double marginOf(double[] samples) {
    if (samples.length < 2) {
      return Double.NaN;
    }
    double t =
        new TDistribution(samples.length - 1.0).inverseCumulativeProbability((1 + CONFIDENCE) / 2);
    return t * Math.sqrt(StatUtils.variance(samples) / samples.length);
  }
}
