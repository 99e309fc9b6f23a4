"""Take keys, tokens and passwords out of text that is kept without anyone having chosen to keep it."""

import re

REMOVED = "[secret]"

# Each pattern is compiled only when its hint is in the text. Where it has a group, that part stays.
_KINDS = (
    (("-----begin",), r"(?s)()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)"),
    (("://",), r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)"),
    (("bearer ", "basic "), r"(?i)(\bbearer +|authorization: *basic +)[a-z0-9._~+/=-]{12,}"),
    (
        "sk- sk_ rk_ gh github_ glpat xox akia asia ltai aiza hf_ npm_ pypi- eyj yj_".split(),
        r"(?a)()\b(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|hf_|npm_|pypi-|yj_)[\w-]{16,}"
        r"|(?:AKIA|ASIA|LTAI)[A-Z0-9a-z]{12,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    ),
    (
        ("pass", "pwd", "secret", "token", "key", "credential"),
        r"(?ia)((?:pass(?:word|wd|phrase|code)?|pwd|secret|token|(?:api|access|private|secret|auth)[ _-]?key"
        r"|_key|credentials?)"
        r"""["']?[ \t]*(?:[:=]|：)[ \t]*|--(?:password|token|api-key)[ =]|(?:password|passphrase|passcode|api """
        r"""key)\b[^\n.:=]{0,40}? is:? +)"""
        r"""(?!\[secret\])(?:"[^"\n]{3,}"|'[^'\n]{3,}'|(?=[!-~]{0,200}[0-9@#$%^&*!_-]|[!-~]{8})[!-~]{4,})""",
    ),
    (
        ("密", "令", "token", "key", "码", "碼"),
        r"(?i)((?:密[码碼钥鑰]|口令|令牌|[验驗][证證][码碼]|token|key)\s*(?:是|为|為|改[成为為]了?|[设設][成为為]|[:：=](?<![a-z][:=]))?[:：\s“「]*)"
        r"(?<![a-z])(?<![a-z]\s)(?!\[secret\])[!-~]{4,}",
    ),
    (("mysql", "sshpass", "mariadb"), r"(\b(?:(?:mysql|mariadb)\w*\b[^\n]{0,200}? -p|sshpass -p ?))[^\s]{3,}"),
    ((" -u", "--user"), r"""( (?:-u|--user)[ =]?["']?[\w.@-]{1,80}:)[^\s"']{3,}"""),
    (("cookie", "sess"), r"(?i)(\bcookie: *|sess(?:ion)?_?id=)(?:[\w-]+=[!-~]+(?:; ?)?|[\w%-]{12,})+"),
    (
        ("账", "帐", "帳", "用户", "用戶", "login"),
        r"(?i)((?:[账帐帳][号號户戶]|用[户戶]名?|login)[是:： ]*[\w.@-]{1,60} ?[/／] ?)[!-~]{4,}",
    ),
    ((".",), r"(?a)()\b[0-9a-f]{32}\.[A-Za-z0-9]{16}\b"),
)


def without_secrets(text: str) -> str:
    lowered = text.lower()
    for hints, pattern in _KINDS:
        if any(map(lowered.__contains__, hints)):
            text = re.sub(pattern, lambda found: found[1] + REMOVED, text)
    return text
