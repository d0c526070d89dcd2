"""Requests in three intents. The first of each is its prompt."""

REQUESTS = {
    "book_table": [
        "Book a table at a restaurant",
        "Reserve a table for dinner tonight",
        "Can you get us a reservation at the bistro?",
        "I would like to book somewhere to eat this evening",
        "Make a dinner reservation for my family",
        "Please hold a table for two at the steakhouse",
        "We need a restaurant booking for Saturday",
        "Get me a table somewhere nice for lunch",
    ],
    "weather": [
        "What is the weather like today?",
        "Is it going to rain this afternoon?",
        "Tell me the forecast for today",
        "How cold is it outside right now?",
        "Will it be sunny or will it rain tomorrow?",
        "Give me the weather report",
        "Should I expect rain or snow this weekend?",
        "How hot will it get outside today?",
    ],
    "play_music": [
        "Play some music",
        "Put on my favourite songs",
        "I want to listen to some jazz",
        "Start my workout playlist",
        "Can you play a song by the Beatles?",
        "Let me hear some rock music",
        "Shuffle the songs in my playlist",
        "Play the new album from my favourite band",
    ],
}
PROMPTS = [{"text": texts[0], "intent": intent} for intent, texts in REQUESTS.items()]
ABOUT_RAIN = "Will it rain later today?"
ABOUT_NOTHING = "Who invented the printing press?"
