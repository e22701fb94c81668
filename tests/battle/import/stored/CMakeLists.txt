# It links no more than the server's core does, so it fails to build if a stored pack comes to need
# a reader of spreadsheets.
turnstone_test(stored turnstone_stored)
