name: 转
title: 应变
title_en: Adapt
trigram: 坎
description: 遇阻则变，为风险和意外找到别的路。
description_en: Finds another way when one is blocked.
category: base
parents: []
generates: [起]
restrains: [析]
metaprompts: [请给出原路不通时的替代办法 / Give another way in case this one fails, 请按变化后的条件调整方案 / Fit the plan to what has changed]
conflicts: []
weight: 1.0
examples: [找替代办法, 应对突发情况, 准备应急预案, find a workaround, plan for a failure]
cues: [怎么办, 应对, 应急, 调整, 替代, 备用, 变通, 万一, 临时, 突发, 改用, 坏了, 办法,
  adapt, adjust, alternative, workaround, fallback, in case, contingen, instead, no longer,
  咋办, 取消, 突然, 改成, 换成, 换个, 怎么改, 调一, 变了, 来不了, 来不及, 补救, 砍了,
  rework, pivot, cancel, changed, switch, substitut, replace, fell through, what now, plan b]
evaluation:
- task: 讲座当天停电，怎么办
  expects: [改, 备用]
- task: The projector fails during a talk. What now?
  expects: [print, board, backup, without]
