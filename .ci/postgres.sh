# Source this to start a throwaway Postgres cluster, which ends with the shell.
# It listens on a socket in its own folder, and on no port.

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql
fi

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
cluster=$(mktemp -d)
as_owner=()
if [ "$(id -u)" = 0 ]; then # Postgres refuses to run as root
  chown postgres "$cluster"
  as_owner=(runuser -u postgres --)
fi

postgres_tool() { (cd "$cluster" && "${as_owner[@]}" "$postgres_bin/$1" -D "$cluster/data" "${@:2}" >/dev/null); }
stop_postgres() { postgres_tool pg_ctl stop -m immediate; rm -rf "$cluster"; }
trap stop_postgres EXIT

postgres_tool initdb --auth trust --username spinet --encoding UTF8 --locale C --no-sync
postgres_tool pg_ctl start --wait -l "$cluster/log" -o "-k $cluster -c listen_addresses= -c fsync=off"
export SPINET_TEST_POSTGRES_URL="postgresql://spinet@/postgres?host=$cluster"
