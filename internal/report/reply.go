package report

// replyBytes keeps a reply short, since every thread of a revision gets the same one.
const replyBytes = 1500

// RevisionReply answers a comment that a revision has taken. It never says that the comment is dealt with: nobody has checked that.
func RevisionReply(commit string, hasChanged bool, account string) string {
	p := post{proseBytes: replyBytes}
	const given = "Twofold gave this comment to the coder. "
	if hasChanged {
		p.paragraph(given + "The revision, " + shortCommit(commit) + ", has passed and is pushed.")
	} else {
		p.paragraph(given + "Nothing was changed.")
	}
	p.prose("In the coder's words", account)
	return p.String()
}
