# Runs every test in tests/ against the functions in lib/.
failures=0

expect() {
	want=$1
	shift
	got=$("$@" 2>/dev/null) || got=error
	if [ "$got" != "$want" ]; then
		echo "FAIL: $* gave $got, expected $want"
		failures=$((failures + 1))
	fi
}

for file in lib/*.sh tests/*.sh; do
	. "./$file"
done
[ "$failures" -eq 0 ]
