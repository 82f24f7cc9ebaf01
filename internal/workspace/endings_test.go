package workspace

import "testing"

func TestWhatCameWithASwapOfLineEndings(t *testing.T) {
	const before = "a\r\nb\r\n"
	for after, want := range map[string]swap{
		"a\nb\n":   swapAlone,
		"a\nb":     swapAlone,
		"a\nb\n\n": swapWithEdit,
		"a\nc\n":   swapWithEdit,
		"b\na\n":   swapWithEdit,
		"c\nd\n":   swapInRewrite,
		"a2\n b\n": swapInRewrite,
	} {
		equal(t, after, swapBetween([]byte(before), []byte(after)), want)
		equal(t, after+", the other way", swapBetween([]byte(after), []byte(before)), want)
	}
}
