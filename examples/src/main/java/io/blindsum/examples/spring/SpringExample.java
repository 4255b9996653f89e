package io.blindsum.examples.spring;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import io.blindsum.EncryptedSession;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.OptimisticLockingFailureException;

/** Takes the path of the configuration file. Only the session's bean knows of encryption. */
@SpringBootApplication
public class SpringExample {
  public static void main(String[] arguments) {
    new SpringApplicationBuilder(SpringExample.class)
        .properties(Map.of("example.config", Path.of(arguments[0]).toAbsolutePath().toString()))
        .run()
        .close();
  }

  /** Wraps the session that Spring Boot would have built, so all its properties still apply. */
  @Bean
  CqlSession session(CqlSessionBuilder builder, @Value("${example.config}") String config) {
    return EncryptedSession.wrap(builder.build(), Path.of(config));
  }

  @Bean
  CommandLineRunner payday(EmployeeRepository employees) {
    return arguments -> {
      employees.deleteAll();
      Employee ann = employees.save(new Employee("ann@example.org", 52_000, 0));
      employees.save(new Employee("bo@example.org", 47_000, 0));

      employees.save(ann.withRaise(1_000));
      try {
        employees.save(ann.withRaise(9_000));
      } catch (OptimisticLockingFailureException e) {
        System.out.println("A raise on a stale row was refused");
      }

      System.out.println(employees.findByEmailIn(List.of("ann@example.org", "cy@example.org")));
      System.out.println("Payroll: " + employees.payroll());
    };
  }
}
