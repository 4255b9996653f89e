package io.blindsum.spark.internal;

import io.blindsum.core.BlindsumException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.aggregate.ScalaAggregator;
import scala.Tuple3;
import scala.collection.Seq;
import scala.runtime.BoxedUnit;

/** Gives every session the SQL function {@code blindsum_sum}. Spark finds it on the class path. */
public final class SqlExtension implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectFunction(
        new Tuple3<>(
            new FunctionIdentifier(CellAggregator.NAME),
            new ExpressionInfo(CellAggregator.class.getName(), CellAggregator.NAME),
            SqlExtension::call));
    extensions.injectCheckRule(spark -> SqlExtension::check);
    return BoxedUnit.UNIT;
  }

  private static Expression call(Seq<Expression> arguments) {
    if (arguments.size() != 1) {
      throw new BlindsumException(CellAggregator.NAME + " takes one argument, a column of cells");
    }
    Column sum = CellAggregator.function().apply(new Column(arguments.head()));
    return ((AggregateExpression) sum.expr()).aggregateFunction();
  }

  private static BoxedUnit check(LogicalPlan plan) {
    if (plan.exists(step -> step.expressions().exists(SqlExtension::hasDistinctSum))) {
      throw new BlindsumException(
          CellAggregator.NAME
              + " does not take DISTINCT, since equal values have different cells. Remove repeated"
              + " rows by their keys first");
    }
    return BoxedUnit.UNIT;
  }

  private static boolean hasDistinctSum(Expression expression) {
    return expression.exists(
        part ->
            part instanceof AggregateExpression aggregate
                && aggregate.isDistinct()
                && aggregate.aggregateFunction() instanceof ScalaAggregator<?, ?, ?> function
                && function.agg() instanceof CellAggregator);
  }
}
