# The discount starts at exactly 10 items.
expect 900 discounted 100 10
