package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// script says how letters make words.
type script int

const (
	// none is anything but a letter.
	none script = iota
	spaced
	// han is Chinese, and the kanji of Japanese. Most words have two characters.
	han
	// hiragana is mostly Japanese grammar, and is not matched.
	hiragana
	// katakana spells Japanese loan words, which run together in compounds.
	katakana
	// hangul is Korean, which has spaces but joins its grammar to the end of each word.
	hangul
	// unspacedAlphabet is Thai, Lao, Khmer or Burmese.
	unspacedAlphabet
)

// With no dictionary to say where a word ends, any piece of this many characters stands for one.
var pieceLength = map[script]int{han: 2, unspacedAlphabet: 5}

const (
	minWordLetters   = 3
	hangulStemLength = 2
	// A shorter katakana word is inside others by chance: ポート (port) in レポート (report).
	minCompoundPart = 4
)

// commonWords say nothing of what a task is about.
var commonWords = strings.Fields(`add added all also and any are but can change does file fix fixed for from has have into
	its make merged more new not now only should that the their then there this use was were when which will with
	ファイル サポート
	추가 수정 변경 사용 지원 파일 모든 있다 있는 있습 없다 없는 한다 하는 합니 해야 하지 않는 않도 위해 경우`)

// commonUnspaced are the same for scripts without spaces, where they also show that a word has ended.
var commonUnspaced = toSpaces(`添加 增加 新增 修复 修復 修改 修正 更改 支持 支援 文件 檔案 使用 可以 需要 应该 應該 必须 必須 不要 不能
	不再 没有 沒有 所有 一个 一個 这个 這個 如果 时候 時候 已经 已經 进行 進行 问题 問題 功能 实现 實現 我们 我們 以及 并且 並且 但是
	的 了 是 和 与 與 或 把 被 请 請
	追加 変更 対応 実装 場合 必要 可能 機能
	การ ความ ของ ที่ และ ให้ เป็น ต้อง ไม่ ได้ สำหรับ เพิ่ม แก้ไข ไฟล์ รองรับ`)

func toSpaces(words string) *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq(norm.NFKC.String(words)) {
		pairs = append(pairs, word, " ")
	}
	return strings.NewReplacer(pairs...)
}

func scriptOf(r rune) script {
	switch {
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return none
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspacedAlphabet
	}
	return spaced
}

// stretch is an unbroken series of letters of one script, in lower case. A camelCase hump breaks it.
type stretch struct {
	script  script
	letters []rune
}

func stretchesOf(s string) (all []stretch) {
	previous := ' '
	// NFKC makes full-width and half-width forms the same.
	for _, r := range commonUnspaced.Replace(norm.NFKC.String(s)) {
		current := scriptOf(r)
		begins := current != scriptOf(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)
		previous = r
		if current == none {
			continue
		}
		if begins {
			all = append(all, stretch{script: current})
		}
		last := &all[len(all)-1]
		last.letters = append(last.letters, unicode.ToLower(r))
	}
	return all
}

// words gives the stretch as one word, or as every piece that may be one, in order.
func (s stretch) words() (words []string) {
	word := string(s.letters)
	switch s.script {
	case han, unspacedAlphabet:
		length := pieceLength[s.script]
		for start := 0; start+length <= len(s.letters); start++ {
			words = append(words, string(s.letters[start:start+length]))
		}
		return words
	case hangul:
		if len(s.letters) >= hangulStemLength {
			return unlessCommon(string(s.letters[:hangulStemLength]))
		}
	case katakana:
		if len(s.letters) > 1 && !slices.Contains(commonWords, word) {
			return []string{strings.TrimSuffix(word, "ー")} // サーバー is also written サーバ.
		}
	case spaced:
		if len(s.letters) >= minWordLetters && !slices.Contains(commonWords, word) {
			return []string{strings.TrimSuffix(word, "s")}
		}
	}
	return nil
}

func unlessCommon(word string) []string {
	if slices.Contains(commonWords, word) {
		return nil
	}
	return []string{word}
}

// vocabulary is the words of a text.
type vocabulary struct {
	words map[string]bool
	// compounds are the katakana words that are long enough to be, or to have, a part.
	compounds []string
}

func vocabularyOf(s string) vocabulary {
	v := vocabulary{words: map[string]bool{}}
	for _, one := range stretchesOf(s) {
		for _, word := range one.words() {
			if !v.words[word] && isCompound(word, one.script) {
				v.compounds = append(v.compounds, word)
			}
			v.words[word] = true
		}
	}
	return v
}

func isCompound(word string, of script) bool {
	return of == katakana && utf8.RuneCountInString(word) >= minCompoundPart
}

// sharedWith counts the words that another text has too. Pieces that overlap count as one word.
func (v vocabulary) sharedWith(other string) int {
	shared := map[string]bool{}
	for _, one := range stretchesOf(other) {
		nextFree := 0
		for start, word := range one.words() {
			if start >= nextFree && v.has(word, one.script) {
				shared[word] = true
				nextFree = start + pieceLength[one.script]
			}
		}
	}
	return len(shared)
}

func (v vocabulary) has(word string, of script) bool {
	if !isCompound(word, of) {
		return v.words[word]
	}
	return slices.ContainsFunc(v.compounds, func(own string) bool { return strings.Contains(own, word) || strings.Contains(word, own) })
}
