"""Write src/youju/text/fold_table.txt from OpenCC and the Unicode database.

The table is shipped so that starting youju costs nothing and every machine folds alike.
Its first line holds the characters that change, and its second what each becomes.
"""

import unicodedata
from pathlib import Path

from opencc import OpenCC

TABLE = Path(__file__).parents[1] / "src/youju/text/fold_table.txt"
LAST_CODE_POINT = 0x323AF

# Variant, then standard form: old printed shapes that OpenCC's conversion leaves alone.
VARIANTS = """
著着 衞卫 徧遍 迴回 廻回 逈迥 毘毗 荅答 尒尔 儞你 勅敕 勑敕 覩睹 呪咒 徃往 葢盖 麤粗 麁粗 燄焰 憍骄 塲场 噉啖
畆亩 畧略 捴总 揔总 摠总 竝并 刼劫 刧劫 疎疏 踈疏 拏拿 鴈雁 搆构 虗虚 陁陀 隂阴 隣邻 鬬斗 鬭斗 鬪斗 仏佛 寔实
寳宝 乗乘 㝵碍 湼涅 簷檐 厯历 歴历 觧解 玅妙 輙辄 旛幡 湏须 卄廿 劒剑 煖暖 帀匝 叡睿 栢柏 凢凡 瑠琉 氷冰 苐第
槩概 衒炫 皷鼓 㴱深 剏创 墖塔 虵蛇 呌叫 菓果 賛赞 讃赞 慙惭 㣲微 脇胁 峩峨 鵞鹅 悞误 竒奇 迺乃 廼乃 姪侄 恠怪
臯皋 盌碗 㝹䨲 倣仿 珪圭 甞尝 懃勤 艸草 妬妒 賔宾 濶阔 蒭刍 憇憩 濬浚 牕窗 窓窗 鏁锁 鎔熔 湻淳 欵款 甎砖 熈熙
㸦互 慇殷 懽欢 軰辈 炤照 磵涧 嶮险 胷胸 躭耽 厓崖 効效 巗岩 尅克 敍叙 粧妆 痺痹 飜翻 甁瓶 硏研 郞郎 愼慎 緖绪
処处 関关 蔵藏 頴颖 渉涉 覚觉 徳德 聴听 拠据 収收 変变 両两 寛宽 縁缘 経经 頼赖 髪发 暁晓 鉄铁 説说 眞真 靑青
淸清 敎教 旣既 卽即 爲为 僞伪 衆众 峯峰 羣群 裏里 牀床 綫线 啓启 祕秘 鷄鸡 竜龙 妳你 牠它 祂他 盃杯 偪逼
寜宁 寍宁 甯宁 叅参 僊仙 攷考 覔觅 煑煮 悋吝 刦劫 靣面 㝎定 㨿据 揑捏 堦阶 飡餐 媿愧 輭软 暎映 緫总 偁称 鎻锁
擧举 瑯琅 惣总 逹达 䖏处 肰然 㫖旨 俛俯 咲笑 罏炉 隄堤 廵巡 戯戏 擕携 鼇鳌 埀垂 逺远 譌讹 藂丛 譔撰 㽞留 蘂蕊
蘓苏 騐验 㝛宿 毬球 筭算 灮光 閙闹 冝宜 鼈鳖 椀碗 襍杂 姙妊 猨猿 䇿策 澁涩 棃梨 闘斗 缾瓶 鎗枪 畒亩 䂓规 㝡最
碁棋 竆穷 廸迪 徤健 刱创 覊羁 穽阱 䂮略 㕘参 鞵鞋 㱕归 蠧蠹 羙美 餙饰 餽馈 緜绵 趂趁 隷隶 斵斫 肎肯 肻肯 亾亡
凖准 酧酬 駄驮 銕铁 槖橐 夣梦 噐器 啣衔 繖伞 塟葬 昰是 囙因 莭节 鑛矿 壻婿 閴阒 牓榜 柟楠 䟦跋 兠兜 遯遁 穉稚
烱炯 爼俎 珮佩 欝郁 淛浙 軆体 僃备 莾莽 塼砖 嬾懒 恊协
""".split()
LATIN = dict(zip("øđłħıðς’‘ʼ", "odlhidσ'''", strict=True))


def build() -> dict[str, str]:
    simplify = OpenCC("t2s").convert
    variants = dict(map(tuple, VARIANTS)) | LATIN

    def step(character: str) -> str:
        if character in variants:
            return variants[character]
        plain = unicodedata.normalize("NFKC", character)
        if unicodedata.name(character, "").startswith(("LATIN", "GREEK")):
            plain = unicodedata.normalize("NFD", plain)[0] if len(plain) == 1 else plain
        # Footnote marks such as ① and ² would otherwise join the number or word before them.
        if len(plain) != 1 or unicodedata.category(character) in ("No", "Zs"):
            return character
        folded = simplify(plain) if ord(plain) >= 0x3400 else plain.lower()
        return folded if len(folded) == 1 else character

    table = {}
    for character in map(chr, range(0x21, LAST_CODE_POINT + 1)):
        if unicodedata.category(character)[0] in "CZ":
            continue
        seen = [character]
        while (folded := step(seen[-1])) not in seen:
            seen.append(folded)
        # A cycle of variants settles on one member, so that folding twice changes nothing.
        folded = min(seen[seen.index(folded) :])
        if folded != character:
            table[character] = folded
    return table


if __name__ == "__main__":
    table = build()
    TABLE.write_text(f"{''.join(table)}\n{''.join(table.values())}\n", encoding="utf-8", newline="\n")
    print(f"{len(table)} characters fold")
