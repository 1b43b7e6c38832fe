# What statistics offices write in place of a figure, or beside it. Case, spaces and width do not count.
#
#   missing   No figure: it is withheld, unknown, too unreliable or meaningless.
#   nil       None, or next to none. Elsewhere the same marks stand for no figure, so the user must decide.
#   flags     Letters beside a figure, which stays as it is.
#   words     Other flags.
#   codes     Numbers that no statistic takes, and that stand for no figure.
#   small     Codes that a statistic can take too.
#   known_by  A header or an id that only this office writes. In its tables, its own `missing` marks decide.

Australian Bureau of Statistics:
  missing: [np, n.p., na, n.a., nya, n.y.a., ".."]
  nil: ["-"]
  flags: pr
Destatis and the German states:
  missing: [".", "·", "•", x, /, "...", g, t, u]
  nil: ["-", k, "[n]"]
  flags: efprsu
  small: [-1, -9]
Eurostat:
  missing: [":"]
  nil: ["-"]
  flags: bcdefinprsuz
IBGE:
  missing: [x, "..", "..."]
  nil: ["-"]
INEGI:
  missing: ["*", n/d, nd, n.d., na, np, ni, nss]
  small: [-6, -7, -8, -9]
INSEE:
  missing: [s, c, ns, n.s., nd, so, s.o., nc, ///]
  nil: [ε]
Istat:
  missing: ["....", "#", ":"]
  nil: ["-"]
Office for National Statistics and other UK offices:
  missing: [c, x, z, u, ":", "!"]
  nil: ["-", "~", "[w]", "[k]", "[low]"]
  flags: abefprsu
Statistics Bureau of Japan:
  missing: [x, "×", "...", "***", 秘匿]
  nil: ["-", ー]
  flags: pr
Statistics Portugal:
  missing: [x, //, §]
  words: [po, rv, ┴, §]
Swiss Federal Statistical Office:
  missing: [x, "( )", "...", "*"]
Statistics Canada:
  missing: [".", "..", "...", x, f]
  flags: abcdeprs
Statistics Finland and other users of PxWeb:
  missing: [".", "..", "...", "....", ".....", "......", ":"]
  nil: ["-"]
  small: [-1]
Statistics Netherlands:
  missing: [".", x, geheim]
  nil: ["-"]
  codes: [-99995, -99997, -99999999]
Stats NZ:
  missing: [c, s, "..", "..."]
  nil: ["-", "--"]
  flags: epr
US Census Bureau:
  known_by: '\d{3}[0-9A-Z]{4}US\d+|(?:[BC]\d{5}[A-I]?|S\d{4}_C\d\d|DP\d\d)_E?\d{3,4}P?E?|HC\d\d_\w+'
  missing: ["-", n, (x), "**", "***", "*****"]
  codes: [-666666666, -999999999, -888888888, -222222222, -333333333, -555555555]
Other US agencies:
  missing: [(d), (s), (na), (nm), suppressed, unreliable, not applicable, not available, missing]
  nil: [(z), (l)]
Spreadsheets, databases and people:
  missing: [na, n/a, nan, "null", none, \n, "#n/a", "#na", "#div/0!", "#value!", "#num!", "#null!", "#ref!",
    "?", unknown, no data, confidential, withheld]
  nil: [nil]
  small: [-1, -66, -77, -88, -97, -98, -99]
