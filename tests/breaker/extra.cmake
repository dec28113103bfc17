# The simulated incidents take half a minute under ThreadSanitizer.
set(test_timeout 180)
