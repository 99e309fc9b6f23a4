"""Who is asking, and what they may do."""

from typing import Literal, NamedTuple, get_args

from youju.errors import NotAllowed

# A guest has shown no token. A reader also has memories, a librarian changes the library, and an administrator its
# set-up.
Role = Literal["guest", "reader", "librarian", "administrator"]
ROLES: tuple[Role, ...] = get_args(Role)
_ROLE_NAMES = dict(zip(ROLES, ("访客", "读者", "馆员", "管理员"), strict=True))


class Person(NamedTuple):
    name: str  # Empty for whoever has the library's files.
    role: Role
    collections: tuple[str, ...] = ()  # Empty for all.
    token_id: str = ""
    per_minute: int = 0  # Requests that the token may make; 0 for any number.

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if self.role == "guest" != role:
            raise NotAllowed(
                "This needs a token. Open the sign-in link that `youju serve` printed, or send it as a Bearer token.",
                "此操作需要令牌。请打开 `youju serve` 输出的登录链接，或以 Bearer 方式发送令牌。",
            )
        if not self.may(role):
            raise NotAllowed(
                f"This needs the role {role}. Ask an administrator.",
                f"此操作需要{_ROLE_NAMES[role]}权限。请联系管理员。",
            )

    def require_all(self) -> None:
        """For what reaches across collections."""
        self.require("librarian")
        if self.collections:
            raise NotAllowed(
                "This holds for the whole library, so it needs a token for all collections. Ask an administrator.",
                "此操作涉及整个文库，须持有不限文集的令牌。请联系管理员。",
            )


OWNER = Person("", "administrator")
GUEST = Person("", "guest")
