# subtotal PRICE COUNT
subtotal() {
	echo $(($1 * $2))
}
