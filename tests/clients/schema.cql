CREATE TYPE address (street text, zip int);
CREATE TABLE staff (
  dept text, id int, name text, salary bigint, rate decimal, level smallint, hired timestamp,
  badge uuid, active boolean, skills list<text>, scores map<text, int>, home frozen<address>,
  PRIMARY KEY (dept, id));
CREATE TABLE logins (email text PRIMARY KEY, visits int);
