name: 照
title: 洞察
title_en: Perceive
trigram: 离
description: 照见、理解，看清现象背后的意图与规律。
description_en: Sees the intent or pattern behind what is said.
category: base
parents: []
generates: [开, 通]
restrains: [起]
metaprompts: [请指出最要紧而容易被忽略的一点 / Name what matters most and is most easily missed, 请说明背后的原因或意图 / Explain the cause or intent
    behind it]
conflicts: []
weight: 1.0
examples: [看出背后的原因, 解释含义, 发现规律, explain what it means, find the underlying cause]
cues: [为什么, 为何, 原因, 背后, 本质, 含义, 意思, 意味, 寓意, 规律, 趋势, 解读, 看出,
  why, cause, behind, mean, signif, interpret, pattern, trend, insight,
  根源, 根子, 到底, 究竟, 深层, 想告诉, 想表达, 说明了, 象征, 动机, 道理,
  how come, deeper, lesson, underlying, root, reason, symbol, motiv, make sense]
evaluation:
- task: 借阅量每逢八月下降，可能是什么原因
  expects: [假]
- task: Loans fall every August. Why might that be?
  expects: [holiday, vacation, summer]
