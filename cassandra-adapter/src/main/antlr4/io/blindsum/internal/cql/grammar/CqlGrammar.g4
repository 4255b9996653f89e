// The statements of CQL 5.
//
// Values and selectors share one `expression` rule, which keeps look-ahead short. TermReader
// rejects the forms that only a selector may take where a value is expected.
parser grammar CqlGrammar;

options { tokenVocab = CqlLexer; }

root: statement ';'* EOF;

statement
  : select | modification | batch
  | createTable | alterTable | createIndex | createView | tableStatement
  | keyspaceStatement | typeStatement | functionStatement | objectStatement
  | roleStatement | permissionStatement | describe
  ;

// Reads and writes

select
  : SELECT JSON? DISTINCT? selectors FROM qualifiedName where?
    (GROUP BY groups+=expression (',' groups+=expression)*)?
    (ORDER BY ordering (',' ordering)*)?
    (PER PARTITION LIMIT perPartition=wholeNumber)?
    (LIMIT limit=wholeNumber)?
    (ALLOW FILTERING)?
  ;
selectors: '*' | selector (',' selector)*;
selector: expression (AS name)?;
ordering: column (ANN OF expression)? (ASC | DESC)?;

modification: insert | insertJson | update | delete;
insert
  : INSERT INTO qualifiedName '(' column (',' column)* ')' VALUES '(' expressions ')'
    ifNotExists? using?
  ;
insertJson
  : INSERT INTO qualifiedName JSON (STRING | marker) (DEFAULT (NULL | UNSET))? ifNotExists? using?
  ;
update: UPDATE qualifiedName using? SET assignment (',' assignment)* where conditions?;
delete
  : DELETE (target (',' target)*)? FROM qualifiedName (USING TIMESTAMP wholeNumber)?
    where conditions?
  ;
batch: BEGIN (UNLOGGED | COUNTER)? BATCH using? batchItem* APPLY BATCH;
batchItem: modification ';'?;

using: USING (TIMESTAMP | TTL) wholeNumber (AND (TIMESTAMP | TTL) wholeNumber)*;
wholeNumber: INTEGER | marker;
target: column ('[' expression ']' | '.' name)?;
// In `c = c -1` the sign belongs to the number.
assignment: target operator=('=' | '+=' | '-=') (expression | column INTEGER);

where: WHERE relation (AND relation)*;
relation
  : column ('[' key=expression ']')? comparison right=expression  # comparisonRelation
  | column (LIKE | CONTAINS KEY?) expression                      # matchRelation
  | column IS NOT NULL                                            # notNullRelation
  | (column | columns) IN candidates                              # inRelation
  | TOKEN? columns comparison expression                          # tupleRelation
  | INDEX_EXPRESSION name ',' expression ')'                      # indexRelation
  | '(' relation ')'                                              # nestedRelation
  ;
conditions: IF (EXISTS | condition (AND condition)*);
condition: target ((comparison | CONTAINS KEY?) expression | IN candidates);
comparison: '=' | '!=' | '<' | '<=' | '>' | '>=';
candidates: marker | '(' expressions? ')';
columns: '(' column (',' column)* ')';

// Expressions

expressions: expression (',' expression)*;
expression: product (operators+=('+' | '-') product)*;
product: factor (operators+=('*' | '/' | '%') factor)*;
factor: '-' factor | primary accessor*;
accessor
  : '.' name
  | '[' from=expression (RANGE to=expression?)? ']'
  | '[' RANGE to=expression ']'
  ;
primary
  : constant                                         # constantPrimary
  | NULL                                             # nullPrimary
  | marker                                           # markerPrimary
  | COUNT '(' '*' ')'                                # countAllPrimary
  | CAST '(' expression AS nativeType ')'            # castPrimary
  | (WRITETIME | MAXWRITETIME | TTL) '(' name accessor* ')'  # cellTimePrimary
  | functionName '(' expressions? ')'                # callPrimary
  | name                                             # columnPrimary
  | '(' type ')' primary                             # hintPrimary
  | '(' expressions ')'                              # tuplePrimary
  | '[' expressions? ']'                             # listPrimary
  | '{' (entry (',' entry)*)? '}'                    # bracesPrimary
  ;
entry: key=expression (':' value=expression)?;
constant: STRING | INTEGER | FLOAT | BOOLEAN | DURATION | UUID | HEX;
marker: '?' | ':' name;

// Tables, indexes and views

createTable
  : CREATE TABLE ifNotExists? qualifiedName '(' tableItem (',' tableItem?)* ')' tableOptions?
  ;
tableItem: columnDefinition (PRIMARY KEY)? | primaryKey;
columnDefinition: name type STATIC? mask?;
mask: MASKED WITH (DEFAULT | functionName '(' expressions? ')');
primaryKey
  : PRIMARY KEY '(' (partition+=name | '(' partition+=name (',' partition+=name)* ')')
    (',' clustering+=name)* ')'
  ;
tableOptions: WITH tableOption (AND tableOption)*;
tableOption
  : property
  | COMPACT STORAGE
  | CLUSTERING ORDER BY '(' name (ASC | DESC) (',' name (ASC | DESC))* ')'
  ;
alterTable
  : ALTER TABLE ifExists? qualifiedName
    ( ALTER column TYPE type
    | ALTER ifExists? column (mask | DROP MASKED)
    | ADD ifNotExists? (columnDefinition | '(' columnDefinition (',' columnDefinition)* ')')
    | DROP ifExists? (name | '(' name (',' name)* ')') (USING TIMESTAMP INTEGER)?
    | renames
    | DROP COMPACT STORAGE
    | WITH properties
    )
  ;
renames: RENAME ifExists? name TO name (AND name TO name)*;
createIndex
  : CREATE CUSTOM? INDEX ifNotExists? name? ON qualifiedName
    '(' (indexTarget (',' indexTarget)*)? ')' (USING STRING)? (WITH properties)?
  ;
indexTarget: column | (VALUES | KEYS | ENTRIES | FULL) '(' column ')';
createView
  : CREATE MATERIALIZED VIEW ifNotExists? view=qualifiedName
    AS SELECT selectors FROM base=qualifiedName where? primaryKey tableOptions?
  ;
tableStatement
  : (DROP TABLE ifExists? | TRUNCATE TABLE?) qualifiedName
  | CREATE TRIGGER ifNotExists? name ON qualifiedName USING STRING
  | DROP TRIGGER ifExists? name ON qualifiedName
  ;

// Statements that touch no table's rows or columns

keyspaceStatement
  : USE name
  | (CREATE keyspace ifNotExists? | ALTER keyspace ifExists?) name WITH properties
  | DROP keyspace ifExists? name
  ;
typeStatement
  : CREATE TYPE ifNotExists? userType '(' name type (',' (name type)?)* ')'
  | ALTER TYPE ifExists? userType (ALTER name TYPE type | ADD ifNotExists? name type | renames)
  | DROP TYPE ifExists? userType
  ;
functionStatement
  : CREATE (OR REPLACE)? FUNCTION ifNotExists? functionName '(' (name type (',' name type)*)? ')'
    (RETURNS NULL | CALLED) ON NULL INPUT RETURNS type LANGUAGE NAME AS STRING
  | CREATE (OR REPLACE)? AGGREGATE ifNotExists? functionName signature
    SFUNC function STYPE type (FINALFUNC function)? (INITCOND expression)?
  | DROP (FUNCTION | AGGREGATE) ifExists? functionName signature?
  ;
signature: '(' (type (',' type)*)? ')';
objectStatement
  : DROP (INDEX | MATERIALIZED VIEW) ifExists? qualifiedName
  | ALTER MATERIALIZED VIEW ifExists? qualifiedName WITH properties
  ;
roleStatement
  : (CREATE ROLE ifNotExists? | ALTER ROLE ifExists?) role (WITH roleOption (AND roleOption)*)?
  | (CREATE USER ifNotExists? | ALTER USER ifExists?) (NAME | STRING)
    (WITH HASHED? PASSWORD STRING)? (SUPERUSER | NOSUPERUSER)?
  | DROP ROLE ifExists? role
  | DROP USER ifExists? (NAME | STRING)
  | ADD IDENTITY ifNotExists? (NAME | STRING) TO ROLE (NAME | STRING)
  | DROP IDENTITY ifExists? (NAME | STRING)
  | GRANT role TO role
  | REVOKE role FROM role
  | LIST ROLES (OF role)? NORECURSIVE?
  | LIST USERS
  ;
roleOption
  : HASHED? PASSWORD '=' STRING
  | OPTIONS '=' optionMap
  | (SUPERUSER | LOGIN) '=' BOOLEAN
  | ACCESS (TO ALL DATACENTERS | FROM ALL CIDRS)
  | ACCESS (TO DATACENTERS | FROM CIDRS) '{' STRING (',' STRING)* '}'
  ;
role: name | STRING;
permissionStatement
  : GRANT permissions ON resource TO role
  | REVOKE permissions ON resource FROM role
  | LIST permissions (ON resource)? (OF role)? NORECURSIVE?
  ;
permissions: ALL PERMISSIONS? | permission PERMISSION? (',' permission PERMISSION?)*;
permission
  : CREATE | ALTER | DROP | SELECT | MODIFY | AUTHORIZE | DESCRIBE | EXECUTE | UNMASK
  | SELECT_MASKED
  ;
resource
  : ALL (KEYSPACES | ROLES | MBEANS | TABLES IN keyspace name | FUNCTIONS (IN keyspace name)?)
  | keyspace name
  | ROLE role
  | FUNCTION functionName signature
  | (MBEAN | MBEANS) STRING
  | TABLE? qualifiedName
  ;
describe
  : (DESCRIBE | DESC)
    ( FULL SCHEMA
    | ONLY? keyspace name?
    | (TABLE | INDEX | MATERIALIZED VIEW) qualifiedName
    | TYPE userType
    | (FUNCTION | AGGREGATE) functionName
    | qualifiedName
    )
    (WITH INTERNALS)?
  ;

// Shared pieces

ifExists: IF EXISTS;
ifNotExists: IF NOT EXISTS;
keyspace: KEYSPACE | SCHEMA;
properties: property (AND property)*;
property: name '=' (constant | unreservedWord | optionMap);
optionMap: '{' (expression ':' expression (',' expression ':' expression)*)? '}';

type
  : nativeType
  | MAP '<' type ',' type '>'
  | (LIST | SET | FROZEN) '<' type '>'
  | TUPLE '<' type (',' type)* '>'
  | VECTOR '<' type ',' INTEGER '>'
  | userType
  | STRING
  ;
nativeType: NATIVE_TYPE | COUNTER | TIMESTAMP;
userType: (name '.')? (NAME | QUOTED_NAME | KEY | plainWord);

qualifiedName: (space=name '.')? local=name;
functionName: (name '.')? function;
function: NAME | QUOTED_NAME | TOKEN | COUNT | nativeType | plainWord;
column: name | EMPTY_NAME;
name: NAME | QUOTED_NAME | unreservedWord;
unreservedWord
  : plainWord | nativeType | CAST | COUNT | DISTINCT | JSON | KEY | MAXWRITETIME | TTL | WRITETIME
  ;
plainWord
  : ACCESS | AGGREGATE | AGGREGATES | ALL | ANN | AS | CALLED | CIDRS | CLUSTER | CLUSTERING | COMPACT
  | CONTAINS | CUSTOM | DATACENTERS | DEFAULT | EXISTS | FILTERING | FINALFUNC | FROZEN | FUNCTION
  | FUNCTIONS | GROUP | HASHED | IDENTITY | INITCOND | INPUT | INTERNALS | KEYS | KEYSPACES
  | LANGUAGE | LIKE | LIST | LOGIN | MAP | MASKED | MBEAN | MBEANS | NOLOGIN | NOSUPERUSER | ONLY
  | OPTIONS | PARTITION | PASSWORD | PER | PERMISSION | PERMISSIONS | REPLACE | RETURNS | ROLE
  | ROLES | SELECT_MASKED | SFUNC | STATIC | STORAGE | STYPE | SUPERUSER | TABLES | TRIGGER | TUPLE
  | TYPE | TYPES | UNMASK | UNSET | USER | USERS | VALUES | VECTOR
  ;
