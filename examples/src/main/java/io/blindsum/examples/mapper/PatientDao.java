package io.blindsum.examples.mapper;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.mapper.annotations.Dao;
import com.datastax.oss.driver.api.mapper.annotations.Insert;
import com.datastax.oss.driver.api.mapper.annotations.Query;
import com.datastax.oss.driver.api.mapper.annotations.Select;
import com.datastax.oss.driver.api.mapper.annotations.Update;
import java.util.concurrent.CompletionStage;

/** The queries on patients. The mapper generates the implementation. */
@Dao
public interface PatientDao {
  @Insert
  void save(Patient patient);

  @Select
  CompletionStage<Patient> find(int id);

  @Update(customIfClause = "weight = :expected")
  boolean updateIfWeighs(Patient patient, double expected);

  @Query("SELECT avg(weight) FROM patient")
  Row meanWeight();
}
