package io.blindsum.session;

import static java.util.Map.entry;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.testing.SharedNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Seeded expressions over the {@link Twins}' table {@code wide}, from a grammar.
 *
 * <p>In a form, {@code $kind} stands for an expression of that kind, {@code #column} for a value of
 * a column's type, {@code ^column} for one of its keys, and {@code ~column} for such a key or
 * unset.
 */
record SelectorGenerator(Random random, ColumnValues columns) {
  private static final Pattern PLACEHOLDER = Pattern.compile("([$#^~])(\\w+)");
  private static final int DEPTH = 3;

  /** For each kind its leaves, and then after a semicolon the forms that nest. */
  private static final Map<String, String> GRAMMAR =
      Map.ofEntries(
          entry(
              "whole",
              "a_int | a_bigint | a_smallint | a_tinyint | shared | plain_int | \"MixedCase\" | a_udt.\"Zip\" | frozen_udt.\"Zip\" | toUnixTimestamp(a_date) | to_unix_timestamp(a_timeuuid) | collection_count(a_map) | collection_sum(a_list) | collection_avg(a_list) ; $whole + 3 | -$whole | abs($whole) | CAST($number AS smallint) | CAST($number AS bigint) | collection_max([a_int, plain_int]) | collection_min(a_nest[^a_nest]) | blobAsInt(intAsBlob(a_int)) | exp($whole) | log($whole)"),
          entry(
              "number",
              "$whole | a_varint | a_decimal | a_double | a_float | a_map[^a_map] | collection_sum(map_values(a_map)) | collection_avg(map_values(a_map)) | similarity_cosine(a_vector, #a_vector) | similarity_euclidean(#a_vector, a_vector) | similarity_dot_product(a_vector, a_vector) | collection_sum([a_double, 0.1, a_double]) | collection_avg([a_float, a_float]) | exp(a_float) | log(a_decimal) | log10(a_varint) | exp(a_decimal % 7) | exp(a_varint % 90) ; $number $operator $number | $number $operator $number | $number * 0.9 | 12 - $number | $number $operator (int) #a_int | (decimal) #a_decimal $operator $number | ($number + $number) * $number | round($number) | abs($number) | log10($number) | CAST($number AS decimal) | CAST($number AS double) | CAST($number AS float) | CAST($number AS varint)"),
          entry("operator", "+ | - | * | / | %"),
          entry(
              "text",
              "a_text | a_ascii | findable | plain_text | a_udt.street | a_set[^a_set] | collection_max(a_set) | CAST(a_ascii AS text) | CAST($printable AS text) | CAST($printable AS ascii) ; $text + $text | $text + ' and ''so'' on' | toJson($any) | CAST($number AS text) | mask_inner($text, 1, 2) | mask_outer($text, #a_int, 1, 'x') | mask_inner($text, 2, null) | mask_replace(a_text, #a_text) | blobAsText(textAsBlob($text))"),
          entry(
              "printable",
              "a_boolean | a_date | a_inet | a_time | a_timestamp | a_timeuuid | a_uuid"),
          entry("step", "1d | 2w | 1mo | 3mo | 1y2mo3d | 0d"),
          entry(
              "timestamp",
              "a_timestamp | toTimestamp(a_date) | CAST(a_timeuuid AS timestamp) | floor(a_timeuuid, $step, '1500-01-01 00:00+0000') ; $timestamp + $step | $timestamp - 1mo900h5ms | $timestamp - $step | $timestamp + (duration) #a_duration | floor($timestamp, 90m) | floor($timestamp, $step, '1700-01-31 10:00+0000')"),
          entry(
              "date",
              "a_date | toDate(a_timeuuid) ; CAST($timestamp AS date) | toDate($timestamp) | $date + $step | $date - $step | $date + 1h | floor($date, $step) | floor($date, $step, '0100-03-30')"),
          entry(
              "part",
              "a_map[~a_map..~a_map] | a_map[..~a_map] | a_set[~a_set..] | frozen_set[~frozen_set..~frozen_set] | frozen_set[^frozen_set] | frozen_map[^frozen_map] | frozen_map[~frozen_map..] | a_nest[^a_nest][0..] | a_nest[^a_nest][1] | a_udt.street | frozen_udt.street | a_list[0]"),
          // Cassandra fails on a bind marker inside writetime and ttl.
          entry(
              "timed",
              "$stored | a_map[0] | a_map[0..] | a_set['a'..] | a_nest[''][..0] | frozen_map['a'..] | frozen_map[''] | a_udt.street | frozen_udt.street"),
          // For a mask of a time UUID, Cassandra reports a type that no driver knows.
          entry(
              "maskable",
              "$stored | $number | $text | a_tuple | a_vector | a_blob | a_duration | a_boolean | a_date | a_inet | a_time | a_timestamp | a_uuid"),
          entry("stored", "a_list | a_set | a_map | a_udt | frozen_list | frozen_udt | a_int"),
          entry(
              "any",
              "$part | $part | $stored | a_tuple | a_vector | a_blob | a_duration | $printable | map_keys(a_nest) | map_values(frozen_map) | collection_min(frozen_list) | floor(a_time, 15m) | minTimeuuid(a_timestamp) | max_timeuuid(a_timestamp) ; $number | $number | $number | $number | $text | $text | $timestamp | $timestamp | $date | $date | mask_default($maskable) | mask_null($maskable) | mask_hash($any) | mask_hash($text, 'SHA-512') | ($number, $text)"),
          entry(
              "selector",
              "$any | $any | $any | $any | $any | $any | $any | $part | writetime($timed) | writetime($timed) | maxwritetime($timed) | [a_int, plain_int, 5] | {a_text, 'x'} | (map<text, int>) {'a': a_int} | (address) {street: a_text, \"Zip\": 1} | (blob) $text"),
          entry(
              "aggregate",
              "max($whole) | min($number) | count($maskable) | max(a_int) * 2 - count(*) | min(a_text) + max(a_ascii) | toDate(max(a_timestamp)) | max($text) | max(frozen_udt).street | sum(CAST(a_udt.\"Zip\" AS bigint)) | count(a_map[^a_map]) | count(a_int), writetime(a_list), a_udt.street | CAST(min(a_date) AS text)"));

  /** What Cassandra 4 lacks, or rounds otherwise before 1970. */
  private static final Pattern SINCE_CASSANDRA_5 =
      Pattern.compile(
          "\\w_\\w+\\(|\\b(abs|exp|log|log10|round)\\(|a_vector|max\\(frozen|count\\(.mask|floor\\(a_timeuuid|(writetime|ttl)\\(|text(\\))? \\+");

  /** Starts a SELECT. A time to live changes as the test runs, so it gets no alias and no JSON. */
  Query several(Query query) {
    if (SharedNode.isCassandra5() && random.nextInt(16) == 0) {
      return expand(query.add("SELECT c, ttl("), "timed", DEPTH).add(")");
    }
    expand(query.add(random.nextInt(3) == 0 ? "SELECT JSON " : "SELECT "), "selector", DEPTH + 1)
        .add(random.nextInt(8) == 0 ? " AS \"Alias\"" : "");
    return random.nextBoolean() ? query : expand(query.add(", c, "), "selector", DEPTH);
  }

  Query ofAggregates(Query query) {
    return expand(query, "aggregate", DEPTH);
  }

  private Query expand(Query query, String kind, int depth) {
    String[] halves = GRAMMAR.get(kind).split(" ; ", -1);
    boolean nests = halves.length > 1 && depth > 0 && random.nextInt(3) > 0;
    List<String> forms =
        Arrays.stream(halves[nests ? 1 : 0].split(" \\| "))
            .filter(form -> SharedNode.isCassandra5() || !SINCE_CASSANDRA_5.matcher(form).find())
            .toList();
    String form = forms.get(random.nextInt(forms.size()));
    Matcher placeholder = PLACEHOLDER.matcher(form);
    int position = 0;
    while (placeholder.find()) {
      // A space keeps two minus signs from starting a comment.
      query.add(form.substring(position, placeholder.start()) + " ");
      fill(query, placeholder.group(1), placeholder.group(2), depth - 1).add(" ");
      position = placeholder.end();
    }
    return query.add(form.substring(position));
  }

  private Query fill(Query query, String sign, String name, int depth) {
    if (sign.equals("$")) {
      return expand(query, name, depth);
    }
    DataType type = sign.equals("#") ? columns.typeOf(name) : columns.keyType(name);
    if (random.nextInt(sign.equals("~") && query.isPrepared() ? 4 : 40) == 0) {
      return query.addUnset(type);
    }
    return query.add(type, sign.equals("#") ? columns.nullable(name) : columns.key(name));
  }
}
