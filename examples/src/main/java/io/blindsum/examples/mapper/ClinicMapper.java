package io.blindsum.examples.mapper;

import com.datastax.oss.driver.api.mapper.annotations.DaoFactory;
import com.datastax.oss.driver.api.mapper.annotations.Mapper;

/** Makes the DAOs, and checks their entities against the schema. */
@Mapper
public interface ClinicMapper {
  @DaoFactory
  PatientDao patients();
}
