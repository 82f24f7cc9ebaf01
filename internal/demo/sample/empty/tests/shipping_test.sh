expect 0 shipping 0
expect 495 shipping 4999
expect 0 shipping 5000
