name: 止
title: 约束
title_en: Restrain
trigram: 艮
description: 知止、守界，指出风险、规则和不该做的事。
description_en: Marks the risks, the rules and where to stop.
category: base
parents: []
generates: [藏]
restrains: [开]
metaprompts: ['请指出其中的风险和不可越过的界限 / Name its risks, and the lines not to cross', 请检查它是否合乎规定 / Check it against the rules]
conflicts: []
weight: 1.0
examples: [评估风险, 检查是否合规, 审查方案, assess the risks, check compliance]
cues: [风险, 隐患, 合规, 合法, 违法, 侵权, 安全, 审查, 审核, 把关, 规定, 底线, 限制, 隐私,
  risk, legal, complian, audit, safe, limit, privacy, copyright, go wrong, violat,
  坑, 限度, 界限, 边界, 劝住, 克制, 控制, 戒掉, 禁忌, 危险, 该不该, 能不能, 违规, 注意,
  stop, allowed, danger, boundar, avoid, rules, red flag, too much, permit]
evaluation:
- task: 把读者借阅记录公开发布有什么问题
  expects: [隐私]
- task: What is wrong with publishing readers' loan records?
  expects: [priva]
