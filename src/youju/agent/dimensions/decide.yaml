name: 决行
title: 精准行动
title_en: Decide and act
description: 分析之后作出决定，并落到行动。
description_en: Reaches a decision, and the steps that carry it out.
category: derived
parents: [析, 起]
generates: [藏]
restrains: []
metaprompts: ['请权衡后给出明确的决定和第一步 / Weigh it, then give a clear decision and its first step']
conflicts: []
weight: 0.8
examples: [做出决定, 选定方案并执行, decide what to do]
evaluation:
- task: 预算只够修屋顶或换书架，屋顶在漏水，先做哪个
  expects: [屋顶]
- task: The roof leaks over the stacks. Decide what to do first
  expects: [move, cover]
