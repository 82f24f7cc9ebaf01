# shipping TOTAL: 495 cents, or nothing for an empty cart and from 50.00 up
shipping() {
	case $1 in '' | *[!0-9]*) return 1 ;; esac
	echo $(($1 == 0 || $1 >= 5000 ? 0 : 495))
}
