package memory

import "testing"

func TestSharedWords(t *testing.T) {
	for _, c := range []struct {
		task, entry string
		want        int
	}{
		{"Fix the orderExport amounts", "The amount of an order", 2},
		{"订单导出的金额字段要支持负数", "订单导出的金额字段保留两位小数", 4},
		{"给数据库加索引", "数据库连接池太小", 1},
		{"修复登录页面的问题，需要支持手机号", "修复导出的问题，需要支持负数", 0},
		{"给export加上ＣＳＶ格式", "CSV export", 2},
		{"注文エクスポートの金額をマイナスに対応する", "注文のエクスポートでは金額を小数第二位まで残す", 3},
		{"ログイン画面のバリデーションを追加してください", "マイグレーションのログを追加してください", 0},
		{"ユーザーアカウントをｻｰﾊﾞｰで消す", "アカウントはサーバに残る", 2},
		{"ポートを変える", "レポートを変える", 0},
		{"주문 금액을 음수로 수정합니다", "주문의 금액은 소수점 둘째 자리까지 수정합니다", 2},
		{"ให้จำนวนเงินในการส่งออกติดลบได้", "จำนวนเงินของการส่งออกมีทศนิยมสองตำแหน่ง", 3},
		{"แก้ไขหน้าเข้าสู่ระบบให้รองรับโทรศัพท์", "แก้ไขการส่งออกให้รองรับทศนิยม", 0},
		{"Кнопка не на месте", "Не падать на пустом заказе", 0},
		{"किताब की कीमत", "कीमत का काम", 1},
	} {
		if got := vocabularyOf(c.task).sharedWith(c.entry); got != c.want {
			t.Errorf("%s | %s: got %d, want %d", c.task, c.entry, got, c.want)
		}
	}
}

func TestAPathIsFoundWithNoSpaceAroundIt(t *testing.T) {
	for task, want := range map[string]string{"修改pay/a.go的逻辑": "pay/a.go", "「x.py」を直す。": "x.py", "看 文档/设计.md 吧": "文档/设计.md"} {
		if got := pathsIn(task); !got[want] {
			t.Errorf("%s: got %v", task, got)
		}
	}
}
