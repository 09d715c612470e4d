# shellcheck shell=bash
# Shared by the launchers and the build script.

# Prints the home of a Java 25 or later that has the given tool. Starts no JVM to find out.
find_java() {
  local home key value on_path
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/*25* /usr/lib/jvm/* /opt/*jdk* \
    "${HOME:-}"/.sdkman/candidates/java/*; do
    [[ -x $home/bin/$1 && -r $home/release ]] || continue
    while IFS='="' read -r key _ value _; do
      if [[ $key == JAVA_VERSION ]] && ((${value%%[!0-9]*} >= 25)); then
        echo "$home"
        return
      fi
    done <"$home/release"
  done
  return 1
}

# Replaces this process with the JVM: launch JAR MAIN_CLASS [JVM_FLAG...] -- [ARGUMENT...]
launch() {
  local jar=$1 main=$2 flags=() extra home
  shift 2
  while [[ $1 != -- ]]; do
    flags+=("$1")
    shift
  done
  shift
  home=$(find_java java) || {
    echo "${0##*/}: Java 25 was not found. Install openjdk-25-jre-headless, or set JAVA_HOME." >&2
    exit 1
  }
  read -ra extra <<<"${CEP_JAVA_OPTS:-}"
  exec "$home/bin/java" -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr \
    --enable-native-access=ALL-UNNAMED "${flags[@]}" "${extra[@]}" -cp "$jar" "$main" "$@"
}
