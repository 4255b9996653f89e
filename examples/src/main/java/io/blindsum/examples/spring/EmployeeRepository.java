package io.blindsum.examples.spring;

import java.util.List;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.cassandra.repository.Query;

/** The queries on employees. Spring Data supplies the implementation. */
public interface EmployeeRepository extends CassandraRepository<Employee, String> {
  List<Employee> findByEmailIn(List<String> emails);

  @Query("SELECT sum(salary) FROM employee")
  long payroll();
}
