package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Term;
import java.util.List;

/**
 * An IF condition that only the client can evaluate. The write is sent with the condition that the
 * column still holds the very cell that {@code read} returned.
 *
 * @param operandType the type of {@code operand}, which for IN is a list
 * @param read a SELECT of this column alone, from the row that the write is about
 * @param key those parameters of {@code read} that give the key which the cell is bound to
 */
public record ClientCondition(
    ProtectedColumn column,
    Relation.Operator operator,
    Term operand,
    DataType operandType,
    Template read,
    List<Parameter> key) {}
