name: 创制
title: 创新治理
title_en: Create within bounds
description: 在规则之内求新。
description_en: Makes something new that keeps to the rules.
category: derived
parents: [开, 止]
generates: [起]
restrains: []
metaprompts: ['请在不越界的前提下提出新办法，并说明界限何在 / Propose a new way that stays in bounds, and say what they are']
conflicts: []
weight: 0.8
examples: [设计一套新规则, 在限制内创新, design a policy]
evaluation:
- task: 为自习室设计一条预约规则
  expects: [预约]
- task: Design a lending rule for rare books
  expects: [reading room, permission, supervis]
