package io.blindsum.examples.spring;

import org.springframework.data.annotation.Version;
import org.springframework.data.cassandra.core.mapping.PrimaryKey;
import org.springframework.data.cassandra.core.mapping.Table;

/** A row of the table {@code employee}, whose email and salary are encrypted. */
@Table
public record Employee(@PrimaryKey String email, long salary, @Version long version) {
  Employee withRaise(long amount) {
    return new Employee(email, salary + amount, version);
  }
}
