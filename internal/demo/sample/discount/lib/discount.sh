# discounted PRICE COUNT: the subtotal, less 10% for bulk orders
discounted() {
	total=$(subtotal "$1" "$2")
	if [ "$2" -gt 10 ]; then
		total=$((total * 90 / 100))
	fi
	echo "$total"
}
