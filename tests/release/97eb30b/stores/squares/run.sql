PRAGMA application_id = 1111644787;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE games (
    id INTEGER PRIMARY KEY, seating INTEGER NOT NULL, number INTEGER NOT NULL,
    seed INTEGER NOT NULL, summary BLOB NOT NULL, metrics BLOB, detail BLOB
);
INSERT INTO "games" VALUES(1,1,0,187620216983702,X'9B9303020193242731AA7475726E5F6C696D69740C29CE560054B1930D0E0E9300000093CDBCE9CE00011F72CE0002A070C290',NULL,X'789C9B7487417349517E4E0E7E6275414E62A542526272B6820111CA11C43AB0C6B4FCA2F2C4A214054322D5116547716259EA4AB0B69CD4C4022417E2B605414C0000AD0B6FAB');
INSERT INTO "games" VALUES(2,2,0,187620216983702,X'9B9302030193231339AA7475726E5F6C696D69740C2ACEBB87FE04930D0F0E9300000093CD9EDACE00012A18CD74BEC290',NULL,X'789C9B7487416B49517E4E0E25C4EA829CC44A85A4C4E46C052334A97560A9B4FCA2F2C4A2140543748D6999E919250A8915A90A86EB5252D352F35214924A93B373528BB0D9B3126C584E6A6201190E2D4E2C4B4577AD0158600200EA2A746C');
INSERT INTO "games" VALUES(3,3,0,187620216983702,X'9B9303010293232B29AA7475726E5F6C696D69740C2BCE54B6F21B930D100E9300000093CE00014E10CD7FE8CD894BC290',NULL,X'789C9B7487417B49517E4E0E7E6275414E62A542526272B6820111CA11C43AB0C6B4FCA2F2C4A2140543B0D84AB0584E6A62014946AD056B031279250AC6964B8A13CB52378085525273524B52158C40A22085E8A2E61033401A88924710130066C07C1C');
CREATE TABLE lists (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, games TEXT NOT NULL);
INSERT INTO "lists" VALUES(1,1,'[[1,[0,1,2]],[2,[1,2,0]],[3,[2,0,1]]]');
CREATE TABLE runs (id INTEGER PRIMARY KEY, manifest TEXT NOT NULL);
INSERT INTO "runs" VALUES(1,'{"release":"0.1.0+1fd6bf016e5d","command":"bbz tournament Greedy Keeper Raider --game squares --players 3 --set max_rounds=12 --games 3 --out out --workers 1 --json","title":"Battle Squares","game_id":"squares","game":{"kind":"builtin","where":"","member":"squares","folders":[],"payload":"","sources":{},"passing":false},"options":{"players":3,"board":"SYRYBYYRBYRYYBYRYBRBXYBRYYRYBYBYRYYBRYRYXRYYBYRBYYRYBRYYBYBRXBYRYYBYRYYBRYBYRYYBXYRBYRYYBYRYBYYRBYRBE","deck":{"equipment":[{"name":"sword","count":15,"attack":2,"defence":1},{"name":"buckler","count":15,"attack":1,"defence":2},{"name":"axe","count":7,"attack":3,"defence":2},{"name":"shield","count":6,"attack":0,"defence":4},{"name":"armour","count":3,"attack":0,"defence":5},{"name":"cannon","count":2,"attack":5,"defence":0},{"name":"net","count":6,"attack":2,"defence":2,"special":"win_if_attack_below","limit":2},{"name":"ambush","count":3,"attack":0,"defence":0,"special":"win_if_behind"},{"name":"stick","count":2,"attack":0,"defence":1},{"name":"crown","count":1,"attack":0,"defence":0,"special":"win"}],"effects":[{"name":"forward","count":5,"kind":"move","steps":1},{"name":"back","count":5,"kind":"move","steps":-1},{"name":"delete","count":5,"kind":"delete_save"},{"name":"plant","count":5,"kind":"plant_save"},{"name":"leap","count":1,"kind":"leap"}]},"stop_at_battles":false,"max_rounds":12},"limits":{"move_time":1.0,"setup_time":30.0,"memory":2048},"strict":false,"isolate":false,"anchor":null,"bots":[{"name":"Greedy","source":"Greedy","params":{},"status":"ok","error":"","origin":{"kind":"builtin","where":"","member":"Greedy","folders":[],"payload":"","sources":{},"passing":false},"files":{}},{"name":"Keeper","source":"Keeper","params":{},"status":"ok","error":"","origin":{"kind":"builtin","where":"","member":"Keeper","folders":[],"payload":"","sources":{},"passing":false},"files":{}},{"name":"Raider","source":"Raider","params":{},"status":"ok","error":"","origin":{"kind":"builtin","where":"","member":"Raider","folders":[],"payload":"","sources":{},"passing":false},"files":{}}],"complete":true,"verdict":""}');
CREATE TABLE seatings (id INTEGER PRIMARY KEY, terms INTEGER NOT NULL, versions TEXT NOT NULL);
INSERT INTO "seatings" VALUES(1,1,'[2, 3, 4]');
INSERT INTO "seatings" VALUES(2,1,'[3, 4, 2]');
INSERT INTO "seatings" VALUES(3,1,'[4, 2, 3]');
CREATE TABLE versions (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, identity TEXT NOT NULL, files TEXT NOT NULL
);
INSERT INTO "versions" VALUES(1,'','3a88f58166b854dc6271dad376037989','{}');
INSERT INTO "versions" VALUES(2,'Greedy','f273a8131c7c9ecff30dd00a1b27d929','{}');
INSERT INTO "versions" VALUES(3,'Keeper','17a0c85c25aa6baa08cb0dc7759917a1','{}');
INSERT INTO "versions" VALUES(4,'Raider','63950e1d7b8d879857b9a01d7db5ad9c','{}');
CREATE INDEX games_by_key ON games (seating, number, seed);
COMMIT;
