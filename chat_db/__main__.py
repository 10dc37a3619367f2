from chat_db.cli import main

main()
