expect 750 subtotal 250 3
