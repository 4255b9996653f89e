# shellcheck shell=bash
# Starts the command's JVM. Sourced by ./blindsum and by the distribution's bin/blindsum.

# In the C locale Java 17 reads every non-ASCII character of an argument as a question mark.
if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then export LC_ALL=C.UTF-8; fi

# Takes the java program, the classpath and the command's arguments. Does not return.
run_blindsum() {
  local java=$1 classpath=$2 options
  shift 2
  read -ra options <<<"${JAVA_OPTS:-} ${BLINDSUM_JAVA_OPTS:-}"
  if [[ "${options[*]} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" != *-XX:+Use*GC* ]]; then
    options+=(-XX:+UseParallelGC)
  fi
  # With less inlining a load spends half as long compiling, and runs no slower.
  if [[ ${1:-} == load ]]; then
    options=(-XX:FreqInlineSize=100 -XX:InlineSmallCode=1000 -XX:MaxInlineLevel=9 "${options[@]}")
  fi
  # The proxy's garbage is short-lived, and a larger young generation would only take memory.
  if [[ ${1:-} == proxy ]]; then options=(-XX:MaxNewSize=96m "${options[@]}"); fi
  if [[ -t 2 ]]; then options+=(-Dblindsum.stderr.tty=true); fi
  # Benchmarks start further commands through the script that started them.
  options+=("-Dblindsum.launcher=$(readlink -f "$0")")
  exec "$java" "${options[@]}" -cp "$classpath" io.blindsum.cli.Blindsum "$@"
}
