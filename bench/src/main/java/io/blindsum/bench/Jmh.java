package io.blindsum.bench;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH benchmarks from a suite, with JMH's own log on standard error. */
public final class Jmh {
  private Jmh() {}

  /**
   * Runs the benchmarks of a class, and fails if one does.
   *
   * @return the scores by method name, followed by {@code .value} for each {@code @Param}
   */
  public static Map<String, Estimate> run(
      Class<?> type, UnaryOperator<ChainedOptionsBuilder> options) throws RunnerException {
    ChainedOptionsBuilder builder =
        new OptionsBuilder()
            .include("^" + Pattern.quote(type.getCanonicalName() + "."))
            .shouldFailOnError(true);
    Runner runner =
        new Runner(
            options.apply(builder).build(),
            OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL));
    Map<String, Estimate> scores = new LinkedHashMap<>();
    for (RunResult result : runner.run()) {
      double[] iterations =
          result.getBenchmarkResults().stream()
              .flatMap(fork -> fork.getIterationResults().stream())
              .mapToDouble(iteration -> iteration.getPrimaryResult().getScore())
              .toArray();
      scores.put(nameOf(result.getParams()), Estimate.mean(iterations));
    }
    return scores;
  }

  private static String nameOf(BenchmarkParams parameters) {
    String method = parameters.getBenchmark();
    StringBuilder name = new StringBuilder(method.substring(method.lastIndexOf('.') + 1));
    for (String key : parameters.getParamsKeys()) {
      name.append('.').append(parameters.getParam(key));
    }
    return name.toString();
  }
}
