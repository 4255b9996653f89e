package io.blindsum.examples.mapper;

import com.datastax.oss.driver.api.mapper.annotations.Entity;
import com.datastax.oss.driver.api.mapper.annotations.PartitionKey;
import java.time.LocalDate;
import java.util.Set;

/** A row of the table {@code patient}, in which all but the id is encrypted. */
@Entity
public record Patient(int id, String name, LocalDate born, Set<String> allergies, double weight) {
  @PartitionKey
  @Override
  public int id() {
    return id;
  }
}
