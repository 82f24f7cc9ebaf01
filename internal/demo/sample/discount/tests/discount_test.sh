expect 900 discounted 100 9
expect 1800 discounted 100 20
