# US adults, in the weighted shares of the National Financial Well-Being Survey 2016 (6,394 people; Consumer Financial
# Protection Bureau, public-use file). Incomes are in 2025 dollars: the bands of 2016 times 1.34, the rise in the CPI-U.
# The shares are quotas. The cases say who gets each value, so after changing one dimension, review those below it.
schemaVersion: 1
target: US adults # Each unit is told this, as {{target}} in brief.md.
rounding: seeded
dimensions:
  - name: age
    values:
      - { value: 18-24, share: 0.098 }
      - { value: 25-34, share: 0.212 }
      - { value: 35-44, share: 0.141 }
      - { value: 45-54, share: 0.19 }
      - { value: 55-61, share: 0.119 }
      - { value: 62-69, share: 0.107 }
      - { value: 70+, share: 0.133 }
  - name: sex
    values:
      - { value: female, share: 0.516 }
      - { value: male, share: 0.484 }
    cases: # The first that fits a card applies. One weight for each value above; 0 means never.
      - { when: { age: [18-24, 25-34, 35-44] }, weights: [50, 50] }
      - { when: { age: [45-54, 55-61, 62-69] }, weights: [52, 48] }
      - { when: { age: 70+ }, weights: [57, 43] }
  - name: work
    values:
      - { value: full time, share: 0.426 }
      - { value: self-employed, share: 0.069 }
      - { value: part time, share: 0.078 }
      - { value: student, share: 0.05 }
      - { value: homemaker, share: 0.069 }
      - { value: unemployed, share: 0.047 }
      - { value: sick or disabled, share: 0.052 }
      - { value: retired, share: 0.209 }
    cases:
      - { when: { age: 18-24, sex: female }, weights: [30, 3, 13, 41, 4, 8, 1, 0] }
      - { when: { age: 18-24, sex: male }, weights: [27, 5, 20, 37, 0, 8, 2, 0] }
      - { when: { age: 25-34, sex: female }, weights: [52, 5, 12, 5, 16, 7, 3, 0] }
      - { when: { age: 25-34, sex: male }, weights: [66, 8, 5, 5, 2, 9, 4, 0] }
      - { when: { age: 35-44, sex: female }, weights: [53, 5, 11, 1, 23, 3, 4, 0] }
      - { when: { age: 35-44, sex: male }, weights: [72, 12, 2, 0, 2, 7, 5, 0] }
      - { when: { age: 45-54, sex: female }, weights: [48, 10, 12, 1, 16, 4, 6, 3] }
      - { when: { age: 45-54, sex: male }, weights: [67, 11, 3, 0, 1, 6, 10, 2] }
      - { when: { age: 55-61, sex: female }, weights: [42, 7, 10, 1, 11, 2, 10, 17] }
      - { when: { age: 55-61, sex: male }, weights: [56, 10, 4, 0, 0, 3, 13, 14] }
      - { when: { age: 62-69, sex: female }, weights: [15, 5, 9, 0, 6, 2, 6, 57] }
      - { when: { age: 62-69, sex: male }, weights: [17, 6, 5, 0, 0, 3, 7, 62] }
      - { when: { age: 70+, sex: female }, weights: [1, 2, 3, 0, 3, 1, 2, 88] }
      - { when: { age: 70+, sex: male }, weights: [1, 4, 3, 0, 0, 1, 1, 90] }
  - name: education
    values:
      - { value: no diploma, share: 0.117 }
      - { value: high school, share: 0.29 }
      - { value: some college, share: 0.286 }
      - { value: bachelor's, share: 0.195 }
      - { value: graduate degree, share: 0.112 }
    cases:
      - { when: { age: 18-24, work: student }, weights: [8, 24, 61, 7, 0] }
      - { when: { age: 18-24 }, weights: [11, 35, 37, 17, 0] }
      - { when: { work: full time }, weights: [5, 24, 28, 26, 17] }
      - { when: { work: self-employed }, weights: [16, 28, 25, 17, 14] }
      - { when: { work: part time }, weights: [8, 31, 29, 23, 9] }
      - { when: { work: student }, weights: [17, 10, 50, 18, 5] }
      - { when: { work: homemaker }, weights: [20, 32, 26, 17, 5] }
      - { when: { work: unemployed }, weights: [24, 36, 23, 13, 4] }
      - { when: { work: sick or disabled }, weights: [34, 37, 24, 4, 1] }
      - { when: { work: retired }, weights: [13, 34, 25, 16, 12] }
  - name: household_income
    values:
      - { value: under $40k, share: 0.222 }
      - { value: $40-80k, share: 0.242 }
      - { value: $80-135k, share: 0.226 }
      - { value: $135-200k, share: 0.159 }
      - { value: over $200k, share: 0.151 }
    cases:
      - { when: { work: [full time, self-employed], education: no diploma }, weights: [43, 40, 12, 3, 2] }
      - { when: { work: [full time, self-employed], education: high school }, weights: [18, 33, 33, 12, 4] }
      - { when: { work: [full time, self-employed], education: some college }, weights: [11, 26, 28, 21, 14] }
      - { when: { work: [full time, self-employed], education: bachelor's }, weights: [3, 12, 24, 25, 36] }
      - { when: { work: [full time, self-employed], education: graduate degree }, weights: [2, 8, 19, 26, 45] }
      - { when: { work: retired, education: no diploma }, weights: [66, 28, 5, 1, 0] }
      - { when: { work: retired, education: high school }, weights: [41, 36, 16, 4, 3] }
      - { when: { work: retired, education: some college }, weights: [22, 31, 25, 13, 9] }
      - { when: { work: retired, education: bachelor's }, weights: [10, 21, 29, 27, 13] }
      - { when: { work: retired, education: graduate degree }, weights: [6, 14, 27, 24, 29] }
      - { when: { work: [unemployed, sick or disabled], education: no diploma }, weights: [76, 16, 8, 0, 0] }
      - { when: { work: [unemployed, sick or disabled], education: high school }, weights: [53, 29, 12, 5, 1] }
      - { when: { work: [unemployed, sick or disabled], education: [some college, bachelor's, graduate degree] }, weights: [32, 23, 21, 13, 11] }
      - { when: { education: no diploma }, weights: [45, 36, 19, 0, 0] }
      - { when: { education: high school }, weights: [31, 27, 23, 15, 4] }
      - { when: { education: some college }, weights: [21, 24, 20, 21, 14] }
      - { when: { education: [bachelor's, graduate degree] }, weights: [8, 10, 27, 20, 35] }
  - name: household
    values:
      - { value: lives alone, share: 0.177 }
      - { value: single in shared home, share: 0.238 }
      - { value: couple, share: 0.286 }
      - { value: family of 3, share: 0.114 }
      - { value: family of 4+, share: 0.185 }
    cases:
      - { when: { age: 18-24, household_income: [under $40k, $40-80k] }, weights: [13, 69, 7, 5, 6] }
      - { when: { age: 18-24, household_income: [$80-135k, $135-200k, over $200k] }, weights: [3, 85, 4, 2, 6] }
      - { when: { work: homemaker, age: [25-34, 35-44, 45-54] }, weights: [5, 5, 13, 17, 60] }
      - { when: { age: 25-34, household_income: under $40k }, weights: [16, 47, 11, 10, 16] }
      - { when: { age: 25-34, household_income: $40-80k }, weights: [14, 31, 20, 13, 22] }
      - { when: { age: 25-34, household_income: [$80-135k, $135-200k, over $200k] }, weights: [10, 28, 30, 15, 17] }
      - { when: { age: 35-44, household_income: under $40k }, weights: [19, 36, 8, 9, 28] }
      - { when: { age: 35-44, household_income: $40-80k }, weights: [19, 26, 13, 8, 34] }
      - { when: { age: 35-44, household_income: [$80-135k, $135-200k, over $200k] }, weights: [8, 10, 22, 16, 44] }
      - { when: { age: 45-54, household_income: under $40k }, weights: [32, 33, 18, 10, 7] }
      - { when: { age: 45-54, household_income: $40-80k }, weights: [23, 23, 23, 15, 16] }
      - { when: { age: 45-54, household_income: [$80-135k, $135-200k, over $200k] }, weights: [11, 11, 29, 18, 31] }
      - { when: { age: 55-61, household_income: under $40k }, weights: [50, 26, 16, 2, 6] }
      - { when: { age: 55-61, household_income: $40-80k }, weights: [27, 10, 38, 19, 6] }
      - { when: { age: 55-61, household_income: [$80-135k, $135-200k, over $200k] }, weights: [12, 11, 45, 16, 16] }
      - { when: { age: [62-69, 70+], household_income: under $40k }, weights: [48, 16, 29, 6, 1] }
      - { when: { age: [62-69, 70+], household_income: $40-80k }, weights: [26, 11, 52, 7, 4] }
      - { when: { age: [62-69, 70+], household_income: [$80-135k, $135-200k, over $200k] }, weights: [17, 8, 64, 6, 5] }
  - name: paying_bills
    values:
      - { value: very hard, share: 0.088 }
      - { value: somewhat hard, share: 0.345 }
      - { value: not hard, share: 0.567 }
    cases:
      - { when: { work: [unemployed, sick or disabled], household_income: [under $40k, $40-80k] }, weights: [31, 47, 22] }
      - { when: { work: [unemployed, sick or disabled], household_income: [$80-135k, $135-200k, over $200k] }, weights: [12, 37, 51] }
      - { when: { work: retired, household_income: under $40k }, weights: [13, 40, 47] }
      - { when: { work: retired, household_income: $40-80k }, weights: [4, 29, 67] }
      - { when: { work: retired, household_income: [$80-135k, $135-200k, over $200k] }, weights: [1, 12, 87] }
      - { when: { household_income: under $40k }, weights: [17, 52, 31] }
      - { when: { household_income: $40-80k }, weights: [10, 47, 43] }
      - { when: { household_income: $80-135k }, weights: [6, 37, 57] }
      - { when: { household_income: $135-200k }, weights: [3, 25, 72] }
      - { when: { household_income: over $200k }, weights: [1, 17, 82] }
