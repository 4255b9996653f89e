// The tokens of CQL as Cassandra 5 reads them.
lexer grammar CqlLexer;

options { caseInsensitive = true; }

// Reserved words.
ADD: 'add';
ALLOW: 'allow';
ALTER: 'alter';
AND: 'and';
APPLY: 'apply';
ASC: 'asc';
AUTHORIZE: 'authorize';
BATCH: 'batch';
BEGIN: 'begin';
BY: 'by';
CREATE: 'create';
DELETE: 'delete';
DESC: 'desc';
DESCRIBE: 'describe';
DROP: 'drop';
ENTRIES: 'entries';
EXECUTE: 'execute';
FROM: 'from';
FULL: 'full';
GRANT: 'grant';
IF: 'if';
IN: 'in';
INDEX: 'index';
INSERT: 'insert';
INTO: 'into';
IS: 'is';
LIMIT: 'limit';
MATERIALIZED: 'materialized';
MODIFY: 'modify';
NORECURSIVE: 'norecursive';
NOT: 'not';
NULL: 'null';
OF: 'of';
ON: 'on';
OR: 'or';
ORDER: 'order';
PRIMARY: 'primary';
RENAME: 'rename';
REVOKE: 'revoke';
SELECT: 'select';
SET: 'set';
TO: 'to';
TOKEN: 'token';
TRUNCATE: 'truncate';
UNLOGGED: 'unlogged';
UPDATE: 'update';
USE: 'use';
USING: 'using';
VIEW: 'view';
WHERE: 'where';
WITH: 'with';
KEYSPACE: 'keyspace';
SCHEMA: 'schema';
TABLE: 'table' | 'columnfamily';

// Words that may also be names.
ACCESS: 'access';
AGGREGATE: 'aggregate';
AGGREGATES: 'aggregates';
ALL: 'all';
ANN: 'ann';
AS: 'as';
CALLED: 'called';
CAST: 'cast';
CIDRS: 'cidrs';
CLUSTER: 'cluster';
CLUSTERING: 'clustering';
COMPACT: 'compact';
CONTAINS: 'contains';
COUNT: 'count';
COUNTER: 'counter';
CUSTOM: 'custom';
DATACENTERS: 'datacenters';
DEFAULT: 'default';
DISTINCT: 'distinct';
EXISTS: 'exists';
FILTERING: 'filtering';
FINALFUNC: 'finalfunc';
FROZEN: 'frozen';
FUNCTION: 'function';
FUNCTIONS: 'functions';
GROUP: 'group';
HASHED: 'hashed';
IDENTITY: 'identity';
INITCOND: 'initcond';
INPUT: 'input';
INTERNALS: 'internals';
JSON: 'json';
KEY: 'key';
KEYS: 'keys';
KEYSPACES: 'keyspaces';
LANGUAGE: 'language';
LIKE: 'like';
LIST: 'list';
LOGIN: 'login';
MAP: 'map';
MASKED: 'masked';
MAXWRITETIME: 'maxwritetime';
MBEAN: 'mbean';
MBEANS: 'mbeans';
NOLOGIN: 'nologin';
NOSUPERUSER: 'nosuperuser';
ONLY: 'only';
OPTIONS: 'options';
PARTITION: 'partition';
PASSWORD: 'password';
PER: 'per';
PERMISSION: 'permission';
PERMISSIONS: 'permissions';
REPLACE: 'replace';
RETURNS: 'returns';
ROLE: 'role';
ROLES: 'roles';
SELECT_MASKED: 'select_masked';
SFUNC: 'sfunc';
STATIC: 'static';
STORAGE: 'storage';
STYPE: 'stype';
SUPERUSER: 'superuser';
TIMESTAMP: 'timestamp';
TRIGGER: 'trigger';
TTL: 'ttl';
TUPLE: 'tuple';
TYPE: 'type';
TYPES: 'types';
UNMASK: 'unmask';
UNSET: 'unset';
USER: 'user';
USERS: 'users';
VALUES: 'values';
VECTOR: 'vector';
WRITETIME: 'writetime';
TABLES: 'tables' | 'columnfamilies';
NATIVE_TYPE
  : 'ascii' | 'bigint' | 'blob' | 'boolean' | 'date' | 'decimal' | 'double' | 'duration' | 'float'
  | 'inet' | 'int' | 'smallint' | 'text' | 'time' | 'timeuuid' | 'tinyint' | 'uuid' | 'varchar'
  | 'varint'
  ;

// Constants.
STRING: '\'' (~'\'' | '\'\'')* '\'' | '$$' .*? '$$';
INTEGER: '-'? DIGIT+;
// The predicate leaves the dots of a range such as 1..3 alone.
FLOAT
  : INTEGER '.' DIGIT+ EXPONENT?
  | INTEGER '.'? EXPONENT
  | INTEGER '.' {_input.LA(1) != '.' || _input.LA(2) == '.'}?
  | '-'? ('nan' | 'infinity')
  ;
BOOLEAN: 'true' | 'false';
DURATION
  : '-'? (DIGIT+ DURATION_UNIT)+
  | '-'? 'p' (DIGIT+ 'w' | ISO_PERIOD ISO_TIME? | ISO_TIME)
  | '-'? 'p' PAIR PAIR '-' PAIR '-' PAIR 't' PAIR ':' PAIR ':' PAIR
  ;
HEX: '0x' HEX_DIGIT*;
UUID: QUAD QUAD '-' QUAD '-' QUAD '-' QUAD '-' QUAD QUAD QUAD;

// Names.
NAME: [a-z] [a-z0-9_]*;
QUOTED_NAME: '"' (~'"' | '""')+ '"';
EMPTY_NAME: '""';

// Punctuation.
INDEX_EXPRESSION options { caseInsensitive = false; }: 'expr(';
OPEN: '(';
CLOSE: ')';
OPEN_BRACKET: '[';
CLOSE_BRACKET: ']';
OPEN_BRACE: '{';
CLOSE_BRACE: '}';
COMMA: ',';
DOT: '.';
RANGE: '..';
COLON: ':';
SEMICOLON: ';';
QUESTION: '?';
EQUAL: '=';
NOT_EQUAL: '!=';
LESS: '<';
LESS_OR_EQUAL: '<=';
GREATER: '>';
GREATER_OR_EQUAL: '>=';
PLUS: '+';
MINUS: '-';
STAR: '*';
SLASH: '/';
PERCENT: '%';
PLUS_EQUAL: '+=';
MINUS_EQUAL: '-=';

SPACE: [ \t\r\n]+ -> skip;
COMMENT: (('--' | '//') ~[\r\n]* [\r\n] | '/*' .*? '*/') -> skip;

// No rule accepts this token. It stands for a comment that never ends, or a stray character.
INVALID: '--' | '//' | '/*' | .;

fragment DIGIT: [0-9];
fragment PAIR: DIGIT DIGIT;
fragment HEX_DIGIT: [0-9a-f];
fragment QUAD: HEX_DIGIT HEX_DIGIT HEX_DIGIT HEX_DIGIT;
fragment EXPONENT: 'e' [+\-]? DIGIT+;
fragment DURATION_UNIT: [ywdhms] | 'mo' | [mun] 's' | MICRO 's';
fragment MICRO options { caseInsensitive = false; }: '\u00B5';
fragment ISO_PERIOD: DIGIT+ ('y' (DIGIT+ 'm')? (DIGIT+ 'd')? | 'm' (DIGIT+ 'd')? | 'd');
fragment ISO_TIME: 't' DIGIT+ ('h' (DIGIT+ 'm')? (DIGIT+ 's')? | 'm' (DIGIT+ 's')? | 's');
