# shipping TOTAL: 495 cents, or nothing from 50.00 up
shipping() {
	echo $(($1 >= 5000 ? 0 : 495))
}
