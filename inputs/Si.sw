# UNITS: metal
# Silicon, from F. H. Stillinger and T. A. Weber, Phys. Rev. B 31, 5262 (1985).
# Their unit of energy is 50 kcal/mol, and their unit of length 0.20951 nm.

#         epsilon  sigma   a    lambda  gamma  costheta0            A            B             p  q  tol
Si Si Si  2.1682   2.0951  1.8  21.0    1.2    -0.3333333333333333  7.049556277  0.6022245584  4  0  0
