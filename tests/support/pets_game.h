// A small game of catching pets, as JSON in which ' stands for ". The keeper's first skill is a
// lasso that never misses, so `answer` catches the first wild unit.
#pragma once

// clang-format off
#define PETS_GAME(game) "{"                                                                        \
    "'game':[{'id':'game','starter_units':'keeper','max_pets':2,'starter_assets':{'gold':50}"      \
    game "}],"                                                                                     \
    "'stats':[{'id':'atk'},{'id':'talent'}],"                                                      \
    "'gear_slots':[{'id':'hand'}],"                                                                \
    "'items':[{'id':'sword','gear_slot':'hand','rolls':{'atk':'1 + roll(1000)'}}],"                \
    "'pipelines':[{'id':'harm'}],"                                                                 \
    "'skills':[{'id':'lasso','slot':'basic','effects':[{'kind':'capture'}]},"                      \
    "  {'id':'nip','slot':'basic','effects':[{'kind':'hit','pipeline':'harm','amount':1}]},"       \
    "  {'id':'roar','learnable':true,'aim':'none','max_level':2,'upgrade_cost':{'gold':5}}],"      \
    "'units':[{'id':'keeper','kind':'hero','skills':'lasso, nip','stats':{'speed':200}},"          \
    "  {'id':'slime','kind':'pet','skills':'nip','rolls':{'talent':'roll(1000000)'},"              \
    "   'stats':{'max_hp':'100 * level + rolled(talent)'},"                                        \
    "   'exp_needed':'10 * level * level','max_level':5},"                                         \
    "  {'id':'owl','kind':'pet','exp_needed':'10 * level','starting_level':'level + 3'},"          \
    "  {'id':'rat','skills':'nip','stats':{'max_hp':1}}],"                                         \
    "'stages':[{'id':'meadow','waves':[{'units':'slime','level':3}],'rewards':{'gold':1},"         \
    "   'unit_exp':75},"                                                                           \
    "  {'id':'swamp','waves':[{'units':'slime, slime, slime'}]},"                                  \
    "  {'id':'chest','waves':[{'units':'rat'}],'victory':'round >= 1',"                            \
    "   'rewards':{'sword':2},'drops':[{'asset':'slime'}]},"                                       \
    "  {'id':'show','waves':[{'units':'rat'}],'condition':'owned(slime) + owned(sword) >= 4'},"    \
    "  {'id':'cellar','waves':[{'units':'rat'}]}]}"
// clang-format on
