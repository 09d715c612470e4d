# shellcheck shell=bash
# Shared by the launchers and the build script.

# Flags for a command that should start fast and end soon.
# shellcheck disable=SC2034
BRIEF=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)

# The collector of "cep run": the concurrent one, on a small heap that is resident from the start and grows only under
# pressure. To compare another: CEP_JAVA_OPTS='-XX:-UseZGC -XX:+UseSerialGC'.
COLLECTOR=(
  # The limit stays under 128 MiB, from which the collector also keeps pages of a larger size.
  -XX:+UseZGC -Xms32m -XX:SoftMaxHeapSize=42m -Xmx120m -XX:+AlwaysPreTouch -XX:ZUncommitDelay=10
  # Raspberry Pi OS boots with eight make-believe NUMA nodes, for each of which the collector would keep pages.
  -XX:ConcGCThreads=1 -XX:ParallelGCThreads=1 -XX:-UseNUMA
  # Survivors of each age would take a 2 MiB page, and on a heap this full each collection would set off the next.
  -XX:+UnlockDiagnosticVMOptions -XX:ZTenuringThreshold=0
  # Near the soft limit it collects without a break unless new objects fill at most 5 % of that. So the limit is over 20
  # pages, and this keeps them in one page rather than one for each core.
  -XX:ZFragmentationLimit=3
  # Collect only for need.
  -XX:-ZProactive
)

# The methods that a frame passes through.
DATA_PATH=(
  'org.cep.core.'{envelope,datapath,table,meter,frame,bypass,crypto}'.*::*' 'org.cep.appliance.cipher.*::*'
  'org.cep.appliance.port.'{{Reopenable,Socket,AfPacket,Pcap}Port,PcapCalls,ReceiveRing,PolledFrameSource,ArrivalClock}'::*'
  'org.cep.appliance.'{run.{Backoff,DataThread,ForwardingLoop,LoadMeter},kernel.{HandOver,MappedWords},tuning.RealTimeBudget}'::*'
  'org.cep.host.linux.'{'KernelClock::*',Libc::{poll,send,receive,unchecked}} 'sun.security.provider.'{ML_DSA,'SHA3*'}'::*'
)
OPTIMISED=("${DATA_PATH[@]}" {sun.security.provider,com.sun.crypto,org.bouncycastle}'.*::*')
OPTIMISED=("${OPTIMISED[@]/%/,80000}")
DATA_PATH=("${DATA_PATH[@]/%/,0.1}")

# Flags for "cep run", and for the JVMs in which cep-bench measures its code.
# shellcheck disable=SC2034
RUN=(
  "${COLLECTOR[@]}"
  # The optimising compiler's memory sets the peak, and with four cores there would be two of it at work.
  -XX:CICompilerCount=2
  # While the optimising compiler is busy, each method would be compiled once more, to be profiled later.
  -XX:Tier3DelayOn=1000000
  # Compile every branch, taken or not: the first trip must not fall back to the interpreter.
  -XX:PerMethodTrapLimit=0 -XX:PerBytecodeTrapLimit=0
  # These three kinds have the data path optimised by the time that the CEP says ready. First, the warm-up is too short
  # for the usual thresholds.
  -XX:CompileCommand=quiet
  "${DATA_PATH[@]/#/-XX:CompileCommand=CompileThresholdScaling,}"
  # Second, the compiler would spend seconds inlining the whole path into each of its callers.
  '-XX:CompileCommand=dontinline,org.cep.core.'{'datapath.*::'{process,route,admit},table.{Lookup::of,NameCheck::check},{'meter.*',crypto.JdkDigest}'::*'}
  '-XX:CompileCommand=dontinline,org.cep.core.'{envelope.{Sealer::{seal{,Readable,Wrapped},finish},Opener::{open,verify,restore}},frame.NameCursor::{start,step}}
  '-XX:CompileCommand=dontinline,org.cep.appliance.'{run.{DataThread::turn,ForwardingLoop::{serve,forward}},port.PolledFrameSource::{look,poll,take}}
  # Third, it would spend more on start-up code. The parser keeps 10,000 nodes in reserve, and the last match wins.
  '-XX:CompileCommand=MaxNodeLimit,*::*,10200'
  "${OPTIMISED[@]/#/-XX:CompileCommand=MaxNodeLimit,}"
  -Xlog:async -XX:AsyncLogBufferSize=128k -XX:+ExitOnOutOfMemoryError
)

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

# Replaces this process with the JVM: launch JAR MAIN_CLASS ARCHIVE [JVM_FLAG...] -- [ARGUMENT...]
# ARCHIVE names the pre-parsed classes beside the jar. One that is missing or from another JVM only costs time.
launch() {
  local jar=$1 main=$2 archive=${1%/*}/$3.jsa native=${1%/*}/native/$HOSTTYPE flags=() extra home
  shift 3
  [[ ! -f $archive ]] || flags+=("-XX:SharedArchiveFile=$archive")
  # Otherwise JNA and SQLite unpack their libraries at every start, into a folder that may be full or noexec.
  [[ ! -d $native ]] || flags+=("-Djna.boot.library.path=$native" "-Dorg.sqlite.lib.path=$native")
  # Netty would look for a MAC address to name its channels by, and complain at boot, when there may be none yet.
  flags+=(-Dio.netty.machineId=02:00:00:00:00:00)
  # A crash report shows registers and stacks, and a core or heap dump shows everything: each would hold keys.
  flags+=(-XX:+SuppressFatalErrorMessage -XX:-CreateCoredumpOnCrash -XX:+DisableAttachMechanism)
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
  exec "$home/bin/java" -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable \
    -Xlog:all=warning,cds*=off,aot*=off:stderr -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 \
    --enable-native-access=ALL-UNNAMED "${flags[@]}" "${extra[@]}" -cp "$jar" "$main" "$@"
}
