# shipping TOTAL: 495 cents, or nothing from 50.00 up
shipping() {
	case $1 in '' | *[!0-9]*) return 1 ;; esac
	echo $(($1 >= 5000 ? 0 : 495))
}
